// SPDX-License-Identifier: MIT
#pragma once

#include <memory>

#include "core/emulator/memory/free_list.h"
#include "core/gpu_checks/host/gpu.h"

namespace memlane::gpu_checks {

/// Device memory, which is given back with the last copy. A launch holds those that it uses until it has ended.
using Lease = std::shared_ptr<const layout::Range>;

/// The checks' own memory on one device. Leases may outlive it.
class Scratch {
 public:
  explicit Scratch(Gpu& gpu) : gpu_(&gpu) {}

  [[nodiscard]] Gpu& gpu() const { return *gpu_; }
  /// Null if there is no room.
  Lease take(std::uint64_t size);
  Lease takeZeros(std::uint64_t size);

 private:
  Gpu* gpu_;
  std::shared_ptr<emulator::FreeList> free_;
};

}  // namespace memlane::gpu_checks
