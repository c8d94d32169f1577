#include "tests/ui/application.h"

#include <QApplication>
#include <QSettings>

#include "tests/support/scratch_folder.h"

namespace memlane::testing {

void startApplication() {
  static const ScratchFolder home;
  if (QCoreApplication::instance() != nullptr) return QSettings().clear();
  for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"}) qputenv(name, home.path().c_str());
  if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM")) qputenv("QT_QPA_PLATFORM", "offscreen");
  static int argc = 1;
  static char name[] = "memlane";
  static char* argv[] = {name, nullptr};
  QCoreApplication::setOrganizationName(name);
  new QApplication(argc, argv);  // kept to the end, when it is too late to take Qt down in order
}

std::vector<std::filesystem::path> caseTraces() {
  std::vector<std::filesystem::path> traces;
  for (const auto& entry :
       std::filesystem::directory_iterator(qEnvironmentVariable("MEMLANE_TRACES", TRACES).toStdString())) {
    if (entry.path().extension() == ".mlane") traces.push_back(entry);
  }
  std::ranges::sort(traces);
  return traces;
}

std::filesystem::path caseTrace(const std::string& name) {
  return std::filesystem::path(qEnvironmentVariable("MEMLANE_TRACES", TRACES).toStdString()) / (name + ".mlane");
}

}  // namespace memlane::testing
