// SPDX-License-Identifier: MIT
#pragma once

#include "core/ptx/function.h"

namespace memlane::ptx {

/// Propagates copies and constants, folds what that makes constant, and drops what is then unused: instructions,
/// blocks, registers and frame variables. Accesses to memory all stay, so that they can be checked.
void simplify(Function& function);

}  // namespace memlane::ptx
