#include "core/record/drain/child.h"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>

#include "core/record/drain/descriptor.h"

namespace memlane::record {
namespace {

/// Runs between fork and exec, so it must not allocate. Returns only if it fails.
void becomeProgram(const Child::Setup& setup, pid_t parent, char** arguments, char** variables) {
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) return;
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  std::signal(SIGPIPE, SIG_DFL);
  if (setup.input >= 0 && dup2(setup.input, STDIN_FILENO) < 0) return;
  if (setup.output >= 0 && (dup2(setup.output, STDOUT_FILENO) < 0 || dup2(setup.output, STDERR_FILENO) < 0)) return;
  if (!setup.folder.empty() && chdir(setup.folder.c_str()) != 0) return;
  if (setup.leadsGroup && setpgid(0, 0) != 0) return;
  execvpe(setup.file.empty() ? arguments[0] : setup.file.c_str(), arguments, variables);
}

}  // namespace

std::vector<char*> pointersTo(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

Environment ownEnvironment() {
  Environment environment;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (equals != std::string_view::npos) environment.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return environment;
}

Child::Child(Setup setup) {
  const std::string failure = "cannot start " + setup.command.at(0);
  std::vector<std::string> assignments;
  for (const auto& [name, value] : setup.environment)
    assignments.push_back(std::string(name).append("=").append(value));
  auto arguments = pointersTo(setup.command);
  auto variables = pointersTo(assignments);
  Pipe errors = Pipe::open();
  const pid_t parent = getpid();

  id_ = checked(fork(), failure.c_str());
  int error = 0;
  if (id_ == 0) {
    becomeProgram(setup, parent, arguments.data(), variables.data());
    error = errno;
    _exit(write(errors.writeEnd.number(), &error, sizeof error) < 0 ? EXIT_FAILURE : EXIT_SUCCESS);
  }
  if (setup.leadsGroup) groupChore_.emplace(Chore::Kind::EndGroup, std::to_string(id_));
  errors.writeEnd.close();
  if (TEMP_FAILURE_RETRY(read(errors.readEnd.number(), &error, sizeof error)) > 0) {
    kill();
    throw std::system_error(error, std::generic_category(), failure);
  }
}

std::optional<int> Child::status() {
  if (int status = 0; !status_ && waitpid(id_, &status, WNOHANG) != 0) status_ = status;
  return status_;
}

int Child::wait() {
  if (!status_) TEMP_FAILURE_RETRY(waitpid(id_, &status_.emplace(), 0));
  return *status_;
}

void Child::kill() {
  if (status_) return;
  ::kill(id_, SIGKILL);
  wait();
}

}  // namespace memlane::record
