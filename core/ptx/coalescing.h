// SPDX-License-Identifier: MIT
#pragma once

#include "core/ptx/function.h"

namespace memlane::ptx {

/// Makes one register of the two that a `mov` joins, wherever they are never needed together, and drops the `mov`.
/// Unoptimised code copies each variable of a loop twice a pass. Fewer registers are stable afterwards, so do it last.
void coalesceRegisters(Function& function);

}  // namespace memlane::ptx
