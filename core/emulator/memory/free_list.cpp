// SPDX-License-Identifier: MIT
#include "core/emulator/memory/free_list.h"

namespace memlane::emulator {

std::optional<Address> FreeList::take(std::uint64_t size) {
  const auto best = bySize_.lower_bound({size, 0});
  if (best == bySize_.end()) return std::nullopt;
  const auto [holeSize, address] = *best;
  remove(byAddress_.find(address));
  if (holeSize > size) give({address + size, holeSize - size});
  return address;
}

void FreeList::give(layout::Range range) {
  if (const auto after = byAddress_.find(range.end()); after != byAddress_.end()) {
    range.size += after->second;
    remove(after);
  }
  if (auto before = byAddress_.lower_bound(range.address); before != byAddress_.begin()) {
    --before;
    if (before->first + before->second == range.address) {
      range = {before->first, before->second + range.size};
      remove(before);
    }
  }
  byAddress_.emplace(range.address, range.size);
  bySize_.emplace(range.size, range.address);
}

void FreeList::remove(std::map<Address, std::uint64_t>::iterator hole) {
  bySize_.erase({hole->second, hole->first});
  byAddress_.erase(hole);
}

}  // namespace memlane::emulator
