#pragma once

#include "core/run/build/plan.h"

namespace memlane::run {

/// Runs the user's own build as it is, watching the compilers that it starts, and returns how to build `program`
/// again from the same sources. Throws BuildError, Stopped or RequestError.
Plan planProject(const std::string& command, const std::string& program, const BuildContext& context);

}  // namespace memlane::run
