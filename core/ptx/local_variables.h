// SPDX-License-Identifier: MIT
#pragma once

#include <map>
#include <string>

#include "core/ptx/module.h"

namespace memlane::ptx {

/// A -G build packs a function's arrays and structs into one .local variable. Its debug information says where each is.
class LocalVariables {
 public:
  /// Knows of none if the module has no debug information, or any that cannot be read.
  explicit LocalVariables(const Module& module);

  /// Gives each variable of the source a frame variable of its own. Call it on a body as it was parsed.
  /// The function's frame then refers to names in this object.
  void separate(Function& function) const;

  struct Variable {
    std::string name;
    std::uint64_t size = 0;
    bool alignedPair = false;  ///< a float2, int2 or uint2
  };
  using ByOffset = std::map<std::uint64_t, Variable>;

 private:
  std::map<std::string_view, ByOffset> depots_;
};

}  // namespace memlane::ptx
