#pragma once

#include "core/run/build/compile.h"

namespace memlane::run {

/// Returns the program, in the cache. `objects` are those of the plan's units. Throws BuildError or Stopped.
std::filesystem::path link(const Plan& plan, std::span<const Object> objects, const BuildContext& context);

}  // namespace memlane::run
