#include <CLI/CLI.hpp>
#include <QApplication>
#include <QBuffer>
#include <QLoggingCategory>
#include <QTimer>
#include <iostream>

#include "core/lessons/library.h"
#include "core/report/text.h"
#include "core/trace/input_file.h"
#include "ui/export/exporter.h"
#include "ui/lab/lab_page.h"
#include "ui/lab/plot_export.h"
#include "ui/lessons/lessons_page.h"
#include "ui/window/main_window.h"
#include "ui/window/style.h"

namespace {

using namespace memlane;

constexpr int kCouldNotDoTheJob = 2;

struct Arguments {
  std::string file;
  std::string output;
  std::string screenshot;
  std::string viewFile;
  std::string plot;
  std::vector<std::pair<std::string, std::string>> settings;  ///< these override the view file's
};

CLI::App* addExport(CLI::App& app, Arguments& arguments) {
  CLI::App* command = app.add_subcommand("export", "Draw a run or a lesson into files; needs no display");
  command->get_formatter()->column_width(44);
  command->add_option("run", arguments.file, "A trace, a lesson file or lesson:NAME; a matrix for --plot")
      ->required()
      ->type_name("");
  command->add_option("-o,--output", arguments.output, "A .png, .svg, .pdf, .gif, .mp4 or .html file")
      ->required()
      ->type_name("FILE");
  command->add_option("--view", arguments.viewFile, "The options below, as \"name: value\" lines")->type_name("FILE");
  command->add_option("--plot", arguments.plot, "One of the lab's plots, in place of a step; takes --theme")
      ->check(CLI::IsMember(ui::plotNames()))
      ->type_name("");
  for (const figure::Setting& setting : figure::settings()) {
    const std::string name(setting.name);
    const auto note = [&arguments, name](const std::string& value) { arguments.settings.emplace_back(name, value); };
    if (setting.value.empty()) {
      command->add_flag_callback("--" + name, [note] { note("yes"); }, std::string(setting.help));
    } else {
      command->add_option_function<std::string>("--" + name, note, std::string(setting.help))
          ->type_name(std::string(setting.value))
          ->trigger_on_parse();
    }
  }
  return command;
}

int exportFigures(const Arguments& arguments, char** argv) {
  constexpr std::size_t kLargestView = std::size_t{64} << 10U;
  if (arguments.file.ends_with(".cu"))
    throw std::runtime_error(
        "export draws a run, not a source; record one first with `memlane run -o run.mlane FILE.cu`");
  figure::View view;
  if (!arguments.viewFile.empty()) view.read(trace::readFile(arguments.viewFile, kLargestView));
  for (const auto& [name, value] : arguments.settings) view.set(name, value);

  qputenv("QT_QPA_PLATFORM", "offscreen");
  qunsetenv("QT_QPA_PLATFORMTHEME");
  QLoggingCategory::setFilterRules("default.warning=false");  // Qt remarks on the desktop that a server lacks
  int argc = 1;
  if (!arguments.plot.empty()) {
    const QApplication application(argc, argv);
    ui::applyTheme(view.theme);
    ui::exportPlot(arguments.plot, arguments.file, arguments.output);
    return 0;
  }
  const figure::Deck deck = lessons::namesLesson(arguments.file)
                                ? lessons::deckOf(lessons::readCourse(lessons::fileOf(arguments.file)))
                                : figure::Deck(scene::Recording::open(arguments.file));
  const QGuiApplication application(argc, argv);
  ui::exportDeck(deck, view, arguments.output);
  return 0;
}

/// Runs the window until it has stopped changing.
QImage settledPicture(QWidget& window) {
  constexpr std::chrono::seconds kQuiet{1};
  for (QImage last;;) {
    QEventLoop loop;
    QTimer::singleShot(kQuiet, &loop, &QEventLoop::quit);
    loop.exec();
    QImage now = window.grab().toImage();
    if (now == std::exchange(last, now)) return now;
  }
}

int showWindow(const Arguments& arguments, char** argv) {
  const std::string& file = arguments.file;
  if (std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}, qEnvironmentVariableIsEmpty)) {
    throw std::runtime_error("there is no display for the window; `memlane export` draws a step without one");
  }
  int argc = 1;
  const QApplication application(argc, argv);
  ui::MainWindow window;
  window.addPage("Lab", new ui::LabPage);
  auto* start = new ui::LessonsPage(window);
  file.empty() ? window.showPage(*start) : window.open(QString::fromStdString(file));
  if (QGuiApplication::platformName() == "offscreen") window.resize(1366, 768);  // its screen is of no real size
  window.show();
  if (arguments.screenshot.empty()) return QApplication::exec();
  QBuffer png;
  settledPicture(window).save(&png, "PNG");
  trace::writeFile(arguments.screenshot, {png.data().constData(), static_cast<std::size_t>(png.size())});
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  QCoreApplication::setOrganizationName("memlane");
  QCoreApplication::setApplicationName("memlane");
  QGuiApplication::setDesktopFileName("memlane");
  CLI::App app("memlane's window and its figures", "memlane");
  app.require_subcommand(0, 1);
  Arguments arguments;
  CLI::App* opening =
      app.add_subcommand("open", "Show a source, a project's folder, a trace or lesson:NAME in the window");
  opening->add_option("file", arguments.file)->check(CLI::ExistingPath)->transform([](const std::string& word) {
    return lessons::fileOf(word).string();
  });
  opening->add_option("--screenshot", arguments.screenshot, "Save a picture of the window once it is still, and quit")
      ->type_name("FILE.png");
  const CLI::App* exporting = addExport(app, arguments);
  try {
    app.parse(argc, argv);
    return exporting->parsed() ? exportFigures(arguments, argv) : showWindow(arguments, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kCouldNotDoTheJob;
  } catch (const std::exception& error) {
    std::cerr << "memlane: " << report::printable(error.what()) << '\n';
    return kCouldNotDoTheJob;
  }
}
