// SPDX-License-Identifier: MIT
#include "core/gpu_checks/host/scratch.h"

#include "core/record/address.h"

namespace memlane::gpu_checks {

Lease Scratch::take(std::uint64_t size) {
  size = record::roundUp(std::max<std::uint64_t>(size, 1), 256);
  std::optional<Address> address = free_ ? free_->take(size) : std::nullopt;
  if (!address) {
    const std::optional<layout::Range> more = gpu_->grow(size);
    if (!more) return nullptr;
    if (free_) {
      free_->give(*more);
    } else {
      free_ = std::make_shared<emulator::FreeList>(*more);
    }
    address = free_->take(size);
  }
  return {new layout::Range{*address, size}, [free = free_](const layout::Range* range) {
            free->give(*range);
            delete range;
          }};
}

Lease Scratch::takeZeros(std::uint64_t size) {
  Lease lease = take(size);
  if (lease) gpu_->clear(*lease);
  return lease;
}

}  // namespace memlane::gpu_checks
