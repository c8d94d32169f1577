#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>

#include "app/memlane/commands.h"
#include "core/record/drain/child.h"
#include "core/run/build/words.h"
#include "core/run/installation.h"

namespace memlane::cli {

void becomeWindow(const std::vector<std::string>& arguments) {
  run::Words words = {run::installedProgram("memlane-gui")};
  run::append(words, arguments);
  ::execv(words[0].c_str(), record::pointersTo(words).data());
  throw std::system_error(errno, std::generic_category(), "cannot start " + words[0]);
}

void showInWindow(const std::filesystem::path& trace) {
  run::Words words = {run::installedProgram("memlane-gui"), "open", absolute(trace)};
  const pid_t window = ::fork();
  if (window == 0) {
    ::execv(words[0].c_str(), record::pointersTo(words).data());
    std::perror(words[0].c_str());
    ::_exit(kCannotDoTheJob);
  }
  // These close the window. memlane outlives it, to remove a temporary trace.
  for (const int signal : {SIGINT, SIGHUP}) std::signal(signal, SIG_IGN);
  ::waitpid(window, nullptr, 0);
}

}  // namespace memlane::cli
