// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/run/device_heap.h"

#include "core/emulator/kernel/code/windows.h"

namespace memlane::emulator {
namespace {

/// At least a byte lies between allocations, so that the end of one is never the start of another.
std::uint64_t footprint(std::uint64_t size) { return kernel::alignUp(size + 1, 16); }

}  // namespace

Address DeviceHeap::allocate(std::uint64_t size) {
  const std::scoped_lock lock(mutex_);
  const std::optional<Address> address = size < block_.range.size ? free_.take(footprint(size)) : std::nullopt;
  if (!address) return 0;
  allocations_.erase(allocations_.lower_bound(*address), allocations_.lower_bound(*address + footprint(size)));
  allocations_[*address] = {{*address, size}};
  std::fill_n(block_.at(*address), size, 0);
  return *address;
}

bool DeviceHeap::release(Address address) {
  const std::scoped_lock lock(mutex_);
  const auto found = allocations_.find(address);
  if (found == allocations_.end() || found->second.freed) return false;
  found->second.freed = true;
  free_.give({address, footprint(found->second.range.size)});
  return true;
}

std::optional<DeviceHeap::Allocation> DeviceHeap::findAtOrBefore(Address address) const {
  const std::scoped_lock lock(mutex_);
  const auto after = allocations_.upper_bound(address);
  return after == allocations_.begin() ? std::nullopt : std::optional(std::prev(after)->second);
}

}  // namespace memlane::emulator
