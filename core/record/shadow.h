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

  /// Keeps the bits of address A in the byte at `base` + A / 8, where the caller has mapped zeros. Call it first.
  void layOutFrom(Address base) { base_ = base; }

 private:
  static constexpr std::uint64_t kLeafSpan = 256 * kMiB;
  static constexpr std::uint64_t kLeaves = (std::uint64_t{1} << 47) / kLeafSpan;

  /// Most ranges are those of small heap blocks, and lie in one word or two.
  [[gnu::always_inline]] void assign(Range range, bool value) {
    auto* const leaf = reinterpret_cast<std::uint64_t*>(leaves_[(range.address / kLeafSpan) % kLeaves]);
    const std::uint64_t first = range.address % kLeafSpan;
    if (leaf != nullptr && range.size < kLeafSpan - first) [[likely]] {
      assignBits(leaf, first, first + range.size, value);
    } else {
      assignAcrossLeaves(range, value);
    }
  }

  [[gnu::always_inline]] static void assignBits(std::uint64_t* words, std::uint64_t first, std::uint64_t end,
                                                bool value) {
    const auto apply = [&](std::uint64_t index, std::uint64_t mask) {
      words[index] = value ? words[index] | mask : words[index] & ~mask;
    };
    std::uint64_t mask = ~std::uint64_t{0} << (first % 64);
    for (std::uint64_t index = first / 64; index < end / 64; ++index, mask = ~std::uint64_t{0}) apply(index, mask);
    apply(end / 64, mask & ((std::uint64_t{1} << (end % 64)) - 1));
  }

  void assignAcrossLeaves(Range range, bool value);

  Address base_ = 0;
  std::array<std::uint8_t*, kLeaves> leaves_{};
};

}  // namespace memlane::record
