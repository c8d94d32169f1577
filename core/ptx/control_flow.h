// SPDX-License-Identifier: MIT
#pragma once

#include "core/ptx/function.h"

namespace memlane::ptx {

/// Removes empty and unreachable blocks and joins straight runs. Every block then follows those that dominate it.
void tidyBlocks(Function& function);

/// Puts the blocks of each loop together, with a single jump back at their end. If the threads that are furthest
/// behind always run first, those that part at a branch then meet again as early as they can.
void groupLoops(Function& function);

std::vector<std::vector<BlockId>> predecessors(const Function& function);

}  // namespace memlane::ptx
