#include "core/run/build/command.h"

#include <poll.h>

#include <array>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <sstream>
#include <thread>

#include "core/record/drain/child.h"
#include "core/record/drain/descriptor.h"

namespace memlane::run {
namespace {

using namespace std::chrono_literals;

/// Waits a moment for output, and says whether any came.
bool collect(record::Descriptor& pipe, std::string& output) {
  pollfd readable{pipe.number(), POLLIN, 0};
  if (::poll(&readable, 1, pipe.number() < 0 ? 1 : 50) <= 0) return false;
  std::array<char, 16384> buffer{};
  const ssize_t size = ::read(pipe.number(), buffer.data(), buffer.size());
  if (size == 0) pipe.close();
  if (size > 0) output.append(buffer.data(), size);
  return size > 0;
}

void stopGroup(record::Child& leader) {
  ::kill(-leader.id(), SIGTERM);  // at which make removes a half-written target
  for (auto waited = 0ms; waited < 1s && !leader.status(); waited += 10ms) std::this_thread::sleep_for(10ms);
  ::kill(-leader.id(), SIGKILL);
}

}  // namespace

CommandResult runCommand(const Command& command) {
  record::Environment environment = command.environment;
  environment.merge(record::ownEnvironment());
  const record::Descriptor nothing(::open("/dev/null", O_RDONLY | O_CLOEXEC));
  record::Pipe pipe = record::Pipe::open();
  record::Child child({.command = command.words,
                       .environment = environment,
                       .folder = command.folder,
                       .input = nothing.number(),
                       .output = pipe.writeEnd.number(),
                       .file = findProgram(command.words[0], environment["PATH"]).value_or(""),
                       .leadsGroup = true});
  pipe.writeEnd.close();

  CommandResult result;
  while (!child.status()) {
    if (command.stopped && command.stopped()) {
      stopGroup(child);
      throw Stopped();
    }
    collect(pipe.readEnd, result.output);
  }
  // Not to the pipe's end, which a server that the command started may hold open.
  while (collect(pipe.readEnd, result.output)) continue;
  result.succeeded = child.status() == 0;
  return result;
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
