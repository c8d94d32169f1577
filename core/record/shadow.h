// SPDX-License-Identifier: MIT
#pragma once

#include <array>
#include <atomic>
#include <cstring>

#include "core/record/address.h"

namespace memlane::record {

/// A bit for each byte of the address space, all clear at first. One thread at a time may change it while others test
/// it. It is large, though mostly untouched, so give it static storage.
class Shadow {
 public:
  static constexpr unsigned kWidestTest = 16;

  /// The bits of `size` bytes, at most kWidestTest.
  [[nodiscard, gnu::always_inline]] std::uint32_t bits(Address address, std::uint64_t size) const {
    const std::uint8_t* leaf = __atomic_load_n(&leaves_[(address / kLeafSpan) % kLeaves], __ATOMIC_RELAXED);
    if (leaf == nullptr) return 0;
    std::uint32_t word = 0;
    std::memcpy(&word, leaf + (address % kLeafSpan / 8), sizeof word);
    return (word >> (address % 8)) & ((1U << size) - 1);
  }
  /// The first byte of `range` whose bit is set.
  [[nodiscard]] std::optional<Address> firstSet(Range range) const;

  void set(Range range) { assign(range, true); }
  void clear(Range range) { assign(range, false); }

 private:
  static constexpr std::uint64_t kLeafSpan = 256 * kMiB;
  static constexpr std::uint64_t kLeaves = (std::uint64_t{1} << 47) / kLeafSpan;

  void assign(Range range, bool value);

  std::array<std::uint8_t*, kLeaves> leaves_{};
};

}  // namespace memlane::record
