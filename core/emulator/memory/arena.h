// SPDX-License-Identifier: MIT
#pragma once

#include <memory>

#include "core/emulator/memory/free_list.h"
#include "core/emulator/memory/mapping.h"

namespace memlane::emulator {

/// A stretch of addresses to allocate from, and the bytes behind them.
class Arena {
 public:
  /// What a GPU maps at a time.
  static constexpr std::uint64_t kPageSize = 2U << 20U;

  enum class Visibility : std::uint8_t { DeviceOnly, HostToo };

  /// Null if the system refuses that much address space.
  static std::unique_ptr<Arena> create(std::uint64_t size, Visibility visibility);
  Arena(Mapping backing, std::optional<Mapping> reservation);

  /// `size` bytes of zeros.
  std::optional<Address> allocate(std::uint64_t size);
  void release(layout::Range range);

  /// Where the first block goes.
  [[nodiscard]] Address start() const;
  [[nodiscard]] bool contains(Address address) const { return addresses_.contains(address); }
  [[nodiscard]] std::uint8_t* bytesAt(Address address) const { return backing_.data() + offsetOf(address); }

 private:
  [[nodiscard]] std::uint64_t offsetOf(Address address) const { return address - addresses_.address; }

  Mapping backing_;
  std::optional<Mapping> reservation_;
  layout::Range addresses_;
  FreeList free_;
};

}  // namespace memlane::emulator
