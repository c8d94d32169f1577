#include <CLI/CLI.hpp>
#include <QApplication>
#include <QLoggingCategory>
#include <iostream>

#include "ui/lab/lab_page.h"
#include "ui/paint/exporter.h"
#include "ui/window/main_window.h"

namespace {

using namespace memlane;

constexpr int kCouldNotDoTheJob = 2;

struct Arguments {
  std::string file;
  std::string step;
  std::string theme = "light";
  std::string output;
  bool hidesFinding = false;
  ui::ExportOptions options;
};

CLI::App* addExport(CLI::App& app, Arguments& arguments) {
  CLI::App* command = app.add_subcommand("export", "Draw steps of a run into files; needs no display");
  command->add_option("run", arguments.file, "A trace")->required();
  command->add_option("-o,--output", arguments.output, "A .png, .svg or .pdf file")->required();
  command->add_option("--step", arguments.step, "N, finding or all; by default the finding, or else the last download");
  command->add_option("--theme", arguments.theme, "light, dark or print");
  command->add_option("--time", arguments.options.figure.time, "From 0, before the step, to 1, after it")
      ->check(CLI::Range(0.0, 1.0));
  command->add_option("--width", arguments.options.figure.width, "The width to lay out for; 1200 by default")
      ->check(CLI::Range(480.0, 4000.0));
  command->add_option("--scale", arguments.options.scale, "A PNG's pixels to a unit of width; 2 by default")
      ->check(CLI::Range(0.1, 8.0));
  command->add_flag("--transparent", arguments.options.transparent, "Leave the background out");
  command->add_flag("--no-finding", arguments.hidesFinding, "Leave the finding's text out");
  return command;
}

int exportFigures(Arguments& arguments, char** argv) {
  qputenv("QT_QPA_PLATFORM", "offscreen");
  qunsetenv("QT_QPA_PLATFORMTHEME");
  QLoggingCategory::setFilterRules("default.warning=false");  // Qt remarks on the desktop that a server lacks
  int argc = 1;
  const QGuiApplication application(argc, argv);
  arguments.options.theme = &ui::themeNamed(arguments.theme);
  arguments.options.figure.showsFinding = !arguments.hidesFinding;
  const auto recording = scene::Recording::open(arguments.file);
  ui::exportSteps(recording, ui::stepsNamed(*recording, arguments.step), arguments.output, arguments.options);
  return 0;
}

int showWindow(const std::string& file, char** argv) {
  if (std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}, qEnvironmentVariableIsEmpty)) {
    throw std::runtime_error("there is no display for the window; `memlane export` draws a step without one");
  }
  int argc = 1;
  const QApplication application(argc, argv);
  ui::MainWindow window;
  window.addPage("Lab", new ui::LabPage);
  if (!file.empty()) window.open(QString::fromStdString(file));
  window.show();
  return QApplication::exec();
}

}  // namespace

int main(int argc, char** argv) {
  QCoreApplication::setOrganizationName("memlane");
  QCoreApplication::setApplicationName("memlane");
  QGuiApplication::setDesktopFileName("memlane");
  CLI::App app("memlane's window and its figures", "memlane");
  app.require_subcommand(0, 1);
  Arguments arguments;
  app.add_subcommand("open", "Show a source, a project's folder or a trace in the window")
      ->add_option("file", arguments.file)
      ->check(CLI::ExistingPath);
  const CLI::App* exporting = addExport(app, arguments);
  try {
    app.parse(argc, argv);
    return exporting->parsed() ? exportFigures(arguments, argv) : showWindow(arguments.file, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kCouldNotDoTheJob;
  } catch (const std::exception& error) {
    std::cerr << "memlane: " << error.what() << '\n';
    return kCouldNotDoTheJob;
  }
}
