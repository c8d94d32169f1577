#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <thread>

#include "app/memlane/commands.h"
#include "core/record/drain/child.h"
#include "core/run/build/words.h"
#include "core/run/installation.h"
#include "core/run/interrupt_catcher.h"

namespace memlane::cli {

void becomeWindow(const std::vector<std::string>& arguments) {
  run::Words words = {run::installedProgram("memlane-gui")};
  run::append(words, arguments);
  ::execv(words[0].c_str(), record::pointersTo(words).data());
  throw std::system_error(errno, std::generic_category(), "cannot start " + words[0]);
}

void showInWindow(const std::filesystem::path& trace) {
  const run::InterruptCatcher catcher;  // memlane must outlive the window, to remove a temporary trace
  record::Child window({{run::installedProgram("memlane-gui"), "open", absolute(trace)}, record::ownEnvironment()});
  while (!window.status() && !run::InterruptCatcher::caught())
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
}

}  // namespace memlane::cli
