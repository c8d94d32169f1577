// SPDX-License-Identifier: MIT
// A value that comes from memory which was never written is "tainted". Copying it about is harmless; using it is not.
#pragma once

#include <vector>

#include "core/emulator/kernel/code/lanes.h"

namespace memlane::emulator::kernel {

/// A bit for each of `size` bytes.
constexpr std::uint32_t allBytes(unsigned size) { return (1U << size) - 1; }

struct Taint {
  std::uint32_t source : 22 = 0;   ///< the load that it came from (TaintTracker); 0 for a clean value
  std::uint32_t bytes : 8 = 0;     ///< which of its bytes were never written
  std::uint32_t partial : 1 = 0;   ///< others were, as in a struct with padding
  std::uint32_t computed : 1 = 0;  ///< it is no longer a mere copy

  explicit operator bool() const { return source != 0; }
};

struct TaintRow {
  LaneMask lanes = 0;  ///< those whose entry counts
  std::array<Taint, kWarpSize> taints{};
};

/// The taints of values that were stored in shared or local memory. Values have up to 8 bytes.
class TaintMemory {
 public:
  [[nodiscard]] bool empty() const { return bytes_.empty(); }
  void clear() { bytes_.clear(); }

  [[nodiscard]] Taint load(std::uint64_t offset, unsigned size) const {
    Taint found;
    std::uint32_t bytes = 0;
    for (unsigned byte = 0; byte < size && offset + byte < bytes_.size(); ++byte) {
      if (!bytes_[offset + byte]) continue;
      found = bytes_[offset + byte];
      bytes |= 1U << byte;
    }
    found.bytes = bytes;
    found.partial = bytes != allBytes(size) ? 1 : 0;
    return found;
  }

  void store(std::uint64_t offset, unsigned size, Taint taint) {
    if (taint && bytes_.size() < offset + size) bytes_.resize(offset + size);
    for (unsigned byte = 0; byte < size && offset + byte < bytes_.size(); ++byte) {
      bytes_[offset + byte] = ((taint.bytes >> byte) & 1U) != 0 ? taint : Taint{};
    }
  }

 private:
  std::vector<Taint> bytes_;  ///< only as far as the last that was ever tainted
};

}  // namespace memlane::emulator::kernel
