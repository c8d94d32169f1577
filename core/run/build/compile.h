#pragma once

#include "core/run/build/plan.h"

namespace memlane::run {

struct Object {
  std::filesystem::path path;  ///< in the cache, under a name that stands for its content
  std::string warnings;
  std::string ptx;  ///< of relocatable code for a GPU
};

/// The unit's object, if none of its inputs has changed since it was compiled. Starts nothing.
std::optional<Object> findCompiled(const Unit& unit, const BuildContext& context,
                                   std::span<const std::string> otherPtx);

/// With `otherPtx`, kernels are also checked in the functions that they call there. Throws BuildError or Stopped.
Object compile(const Unit& unit, const BuildContext& context, std::span<const std::string> otherPtx);

}  // namespace memlane::run
