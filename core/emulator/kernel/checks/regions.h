// SPDX-License-Identifier: MIT
#pragma once

#include <map>
#include <mutex>

#include "core/emulator/kernel/checks/region.h"
#include "core/emulator/kernel/launch.h"

namespace memlane::emulator::kernel {

/// The memory that one launch can reach, apart from local memory. May be used from any thread during it.
class Regions {
 public:
  Regions(const AddressSpace& memory, DeviceHeap* heap, const Launch& launch);

  [[nodiscard]] const AddressSpace& memory() const { return memory_; }
  [[nodiscard]] DeviceHeap* heap() const { return heap_; }
  [[nodiscard]] std::uint64_t sharedBytes() const { return sharedBytes_; }

  /// The region, live or freed, that holds `address`; without its footprint.
  [[nodiscard]] std::optional<Region> find(Address address) const;
  /// The live region that holds `address`, or in whose unused tail it lies.
  [[nodiscard]] std::optional<Region> findNear(Address address) const;
  Footprint& footprint(const Block& block);

  // For when the launch is over.
  /// Marks `alsoWritten`, and notes which blocks are now written throughout.
  void settle(std::span<const layout::Range> alsoWritten) const;
  [[nodiscard]] bool wasWhollyAccessed(const Block& block, trace::Access access) const;
  [[nodiscard]] trace::KernelEffects effects() const;

 private:
  [[nodiscard]] std::optional<Region> findAtOrBefore(Address address) const;

  const AddressSpace& memory_;
  DeviceHeap* heap_;
  std::vector<std::uint8_t> arguments_;
  std::map<Address, Region> windows_;  ///< shared variables and the arguments
  std::uint64_t sharedBytes_ = 0;
  std::mutex mutex_;
  std::map<Address, Footprint> footprints_;
};

}  // namespace memlane::emulator::kernel
