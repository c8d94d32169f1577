// SPDX-License-Identifier: MIT
#pragma once

#include <bit>
#include <cstdint>

namespace memlane::gpu_checks {

/// Calls `visit(first, end)` for each stretch of set bits in the `count` words that `wordAt(index)` gives.
template <class WordAt, class Visit>
void forEachRun(std::uint64_t count, WordAt wordAt, Visit visit) {
  std::uint64_t first = 0;
  std::uint32_t inRun = 0;
  for (std::uint64_t index = 0; index <= count; ++index) {
    const std::uint32_t word = index < count ? wordAt(index) : 0;
    for (std::uint32_t edges = word ^ (word << 1U | inRun); edges != 0; edges &= edges - 1) {
      const std::uint64_t bit = index * 32 + std::countr_zero(edges);
      if (inRun != 0) visit(first, bit);
      first = bit;
      inRun ^= 1U;
    }
  }
}

}  // namespace memlane::gpu_checks
