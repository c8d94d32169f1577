// SPDX-License-Identifier: MIT
// The first accesses of the first warps, lane by lane, for the picture.
#pragma once

#include "core/emulator/kernel/checks/access.h"
#include "core/trace/records.h"

namespace memlane::emulator::kernel {

class Grid;

/// How many accesses each warp of a block may log. It depends on the launch alone, so the log is the same however
/// the blocks are spread over workers.
std::uint32_t accessQuota(const Grid& grid, std::uint64_t block);

trace::WarpAccess describeAccess(const Warp& warp, const AccessSite& site, const AccessPart& part);

/// Puts `log` into `effects` in order, and says whether it is complete.
void addAccesses(trace::KernelEffects& effects, std::vector<trace::WarpAccess> log, const Grid& grid);

}  // namespace memlane::emulator::kernel
