// SPDX-License-Identifier: MIT
#pragma once

#include <string>

#include "core/record/address.h"

namespace memlane::record {

/// The executable or library that holds an address.
struct Module {
  Range range;
  Address bias = 0;
  const char* path = "";  ///< empty for the main executable
};

/// Takes no lock, so it is safe in a signal handler.
std::optional<Module> moduleAt(Address address);

/// What this process runs.
struct Executable {
  static Executable inspect();

  std::string path;
  Address bias = 0;
  Range image;
  Range globals;
  /// It has debug information or device code. Shells and interpreters have neither, and their heap is nobody's concern.
  bool isUsersOwn = false;
  bool reportsAccesses = false;  ///< it was built with the flags of build_flags.h
  bool checksInline = false;     ///< and some of it with those of inline_shadow.h
  Range cxxLibrary;
  Range recorder;
};

}  // namespace memlane::record
