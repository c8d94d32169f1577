#pragma once

#include "core/trace/program.h"

namespace memlane::replay {

/// The types that records name in words, where there is no debug information to describe them. Their ids are far above
/// any in a trace.
const std::vector<trace::Type>& builtinTypes();

}  // namespace memlane::replay
