// SPDX-License-Identifier: MIT
#pragma once

#include "core/ptx/function.h"

namespace memlane::ptx {

/// What is known of a register from where it is written and read.
struct Lifetime {
  std::uint32_t writes = 0;
  std::uint32_t reads = 0;
  bool readBeforeWritten = false;  ///< on some path from the start
  /// The instructions, counted through the blocks in order, outside which it holds nothing that is needed.
  std::uint32_t first = ~std::uint32_t{0};
  std::uint32_t last = 0;

  /// It is written in one place, which comes before each read. What was computed from it then stays true of it.
  [[nodiscard]] bool stable() const { return writes == 1 && !readBeforeWritten; }
};

/// By RegisterId.
std::vector<Lifetime> lifetimes(const Function& function);

/// Moments, of which each instruction has two: its reads and then its writes. `end` is not included.
struct Stretch {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  auto operator<=>(const Stretch&) const = default;
};

/// By RegisterId: exactly where each holds something that is needed, in order.
std::vector<std::vector<Stretch>> liveStretches(const Function& function);

}  // namespace memlane::ptx
