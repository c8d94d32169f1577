// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/checks/access_log.h"

#include "core/emulator/kernel/run/thread_block.h"

namespace memlane::emulator::kernel {

std::uint32_t accessQuota(const Grid& grid, std::uint64_t block) {
  constexpr std::uint64_t kMostAccesses = 2048;
  constexpr std::uint64_t kMostWarps = 128;
  if (!grid.launch().logsAccesses) return 0;
  const std::uint64_t warpsInBlock = (grid.threadsInBlock() + kWarpSize - 1) / kWarpSize;
  const std::uint64_t blocks = std::min(grid.blockCount(), kMostWarps / warpsInBlock);
  return block < blocks ? kMostAccesses / (blocks * warpsInBlock) : 0;
}

trace::WarpAccess describeAccess(const Warp& warp, const AccessSite& site, const AccessPart& part) {
  const auto* addresses = warp.read<Address>(site.address);
  const Address first = addresses[firstLane(part.lanes)];
  trace::WarpAccess access{warp.block().index(), warp.index(), part.lanes, site.access, site.size, first + site.offset};
  forEachLane(part.lanes,
              [&](unsigned lane) { access.offsets.push_back(static_cast<std::int64_t>(addresses[lane] - first)); });
  return access;
}

void addAccesses(trace::KernelEffects& effects, std::vector<trace::WarpAccess> log, const Grid& grid) {
  const auto warpOf = [](const trace::WarpAccess& access) { return std::pair(access.block, access.warp); };
  std::ranges::stable_sort(log, {}, warpOf);
  const std::uint32_t quota = accessQuota(grid, grid.blockCount() - 1);
  effects.allAccesses = quota > 0;
  for (std::size_t i = 0; effects.allAccesses && i + quota <= log.size(); ++i) {
    effects.allAccesses = warpOf(log[i]) != warpOf(log[i + quota - 1]);
  }
  effects.accesses = std::move(log);
}

}  // namespace memlane::emulator::kernel
