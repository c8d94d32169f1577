#pragma once

#include <string>
#include <vector>

namespace memlane::run {

struct Check {
  std::string subject;
  bool works = false;
  std::string finding;
  std::string remedy;     ///< empty if there is nothing to do
  bool isNeeded = false;  ///< no program can be checked without it
};

/// Tries what memlane depends on, building and running a small program on each device.
std::vector<Check> checkMachine();

}  // namespace memlane::run
