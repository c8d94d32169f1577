#include "core/run/build/command.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <sstream>
#include <system_error>

namespace memlane::run {
namespace {

constexpr int kPollMilliseconds = 50;
constexpr int kPollsBeforeKill = 20;

Words environmentOf(const Command& command) {
  Words entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string text = *entry;
    if (!command.environment.contains(text.substr(0, text.find('=')))) entries.push_back(text);
  }
  for (const auto& [name, value] : command.environment) entries.emplace_back(name).append("=").append(value);
  return entries;
}

/// Starts the command in a process group of its own. Returns an error number.
int spawn(const Command& command, int output, pid_t& child) {
  Words words = command.words;
  Words environment = environmentOf(command);
  const auto path = command.environment.find("PATH");
  const std::filesystem::path program =
      (path == command.environment.end() ? findProgram(words[0]) : findProgram(words[0], path->second))
          .value_or(words[0]);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  if (!command.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, command.folder.c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error = posix_spawnp(&child, program.c_str(), &actions, &attributes, argumentVector(words).data(),
                                 argumentVector(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

}  // namespace

CommandResult runCommand(const Command& command) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category(), "no pipe");
  pid_t child = 0;
  const int error = spawn(command, ends[1], child);
  ::close(ends[1]);
  if (error != 0) {
    ::close(ends[0]);
    throw std::system_error(error, std::generic_category(), "cannot start " + command.words[0]);
  }

  CommandResult result;
  int status = 0;
  int pollsSinceStop = 0;
  for (bool ended = false; !ended;) {
    if (pollsSinceStop > 0 || (command.stopped && command.stopped())) {
      // The polite signal first, at which make removes a half-written target.
      if (pollsSinceStop == 0) ::kill(-child, SIGTERM);
      if (++pollsSinceStop == kPollsBeforeKill) ::kill(-child, SIGKILL);
    }
    pollfd readable{ends[0], POLLIN, 0};
    std::array<char, 16384> buffer{};
    if (::poll(&readable, 1, kPollMilliseconds) <= 0) {
      ended = ::waitpid(child, &status, WNOHANG) != 0;  // a server that it started may hold the pipe open
    } else if (const ssize_t size = ::read(ends[0], buffer.data(), buffer.size()); size > 0) {
      result.output.append(buffer.data(), size);
    } else {
      ended = ::waitpid(child, &status, 0) > 0 || errno != EINTR;
    }
  }
  ::close(ends[0]);
  if (pollsSinceStop > 0) throw Stopped();
  result.succeeded = status == 0;
  return result;
}

std::vector<char*> argumentVector(Words& words) {
  std::vector<char*> pointers;
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::string environmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::optional<std::filesystem::path> findProgram(const std::string& name, const std::string& searchPath) {
  if (name.find('/') != std::string::npos) return std::nullopt;
  std::istringstream folders(searchPath);
  for (std::string folder; std::getline(folders, folder, ':');) {
    const auto candidate = std::filesystem::path(folder) / name;
    if (::access(candidate.c_str(), X_OK) == 0 && is_regular_file(candidate)) return absolute(candidate);
  }
  return std::nullopt;
}

}  // namespace memlane::run
