// SPDX-License-Identifier: MIT
#pragma once

#include <functional>

#include "core/ptx/function.h"

namespace memlane::ptx {

/// Replaces each direct call by the body that `bodyFor` gives for its callee, unless that is null.
/// The inlined code's locations lead back to the call.
void inlineCalls(Function& caller, const std::function<const Function*(const Declaration& callee)>& bodyFor);

}  // namespace memlane::ptx
