// How the files of a project were made, as seen by watching its build.
#pragma once

#include <map>

#include "core/run/build/flags.h"
#include "core/run/project/watch.h"

namespace memlane::run {

/// One call of a compiler or archiver, with its response files expanded.
struct Recipe {
  std::filesystem::path program;  ///< empty for a file that came ready-made
  std::filesystem::path folder;
  Words arguments;

  [[nodiscard]] Tool tool() const { return toolAt(program.native()); }
  /// An archiver's call reads as one that makes a Library.
  [[nodiscard]] Flags flags() const;
  /// By real path, the files that it makes; with each object, the source that it is made from.
  [[nodiscard]] std::map<std::filesystem::path, std::string> products() const;

  [[nodiscard]] std::string text() const;
  static Recipe fromText(std::string_view text);
};

}  // namespace memlane::run
