// Runs a build tool, with no shell.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <stdexcept>

#include "core/run/build/words.h"

namespace memlane::run {

/// Asked now and then, from any thread, whether to give up. May be empty.
using StopTest = std::function<bool()>;

struct Command {
  Words words;
  std::filesystem::path folder;                    ///< empty for memlane's own
  std::map<std::string, std::string> environment;  ///< added to memlane's own
  StopTest stopped;
};

struct CommandResult {
  bool succeeded = false;
  std::string output;  ///< standard output and error together
};

class Stopped : public std::runtime_error {
 public:
  Stopped() : std::runtime_error("the build was stopped") {}
};

/// Throws Stopped, once the command and all that it started have been ended, or std::system_error.
CommandResult runCommand(const Command& command);

/// Empty if the variable is not set.
std::string environmentVariable(const char* name);
std::optional<std::filesystem::path> findProgram(const std::string& name,
                                                 const std::string& searchPath = environmentVariable("PATH"));

}  // namespace memlane::run
