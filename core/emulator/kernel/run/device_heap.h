// SPDX-License-Identifier: MIT
#pragma once

#include <mutex>

#include "core/emulator/memory/address_space.h"
#include "core/emulator/memory/free_list.h"

namespace memlane::emulator {

/// What malloc and new draw on in a kernel. May be used from any thread.
class DeviceHeap {
 public:
  struct Allocation {
    layout::Range range;
    bool freed = false;
  };

  explicit DeviceHeap(const Block& block) : block_(block), free_(block.range) {}

  [[nodiscard]] const Block& block() const { return block_; }
  /// 0 if there is no room.
  Address allocate(std::uint64_t size);
  /// False unless a live allocation starts there.
  bool release(Address address);
  /// The last allocation that starts at or before `address`. A freed one counts until its place is needed.
  [[nodiscard]] std::optional<Allocation> findAtOrBefore(Address address) const;

 private:
  const Block& block_;
  mutable std::mutex mutex_;
  FreeList free_;
  std::map<Address, Allocation> allocations_;
};

}  // namespace memlane::emulator
