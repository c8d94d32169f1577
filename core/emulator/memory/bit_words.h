// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>

namespace memlane::emulator {

inline constexpr std::uint64_t kAllBits = ~std::uint64_t{0};

/// Calls `visit(index, bits)` for each 64-bit word that holds some of `count` bits from `first` on.
template <class Visit>
[[gnu::always_inline]] inline void forEachWord(std::uint64_t first, std::uint64_t count, Visit visit) {
  if (count == 0) return;
  const std::uint64_t last = first + count - 1;
  std::uint64_t bits = kAllBits << (first % 64);
  for (std::uint64_t index = first / 64; index < last / 64; ++index, bits = kAllBits) visit(index, bits);
  visit(last / 64, bits & (kAllBits >> (63 - last % 64)));
}

}  // namespace memlane::emulator
