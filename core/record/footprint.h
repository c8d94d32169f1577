// SPDX-License-Identifier: MIT
#pragma once

#include <span>

#include "core/record/cuda_blocks.h"

namespace memlane::record {

/// Memory that a step uses.
struct Touch {
  Region region;
  bool reads = false;
  bool writes = false;
};

/// A copy's destination comes first, then its source. A kernel touches all of each block that its arguments point into.
using Footprint = std::vector<Touch>;

constexpr Region regionOf(Range range) { return {range.address, range.size}; }

Footprint footprintOf(const trace::Action& action, const CudaBlocks& blocks);

/// Calls `visit` with each aligned word of `bytes`, which lie at `address`, and with its own address.
template <class Visit>
void forEachWord(Address address, std::span<const std::uint8_t> bytes, const Visit& visit) {
  for (std::uint64_t offset = -address % kWord; offset + kWord <= bytes.size(); offset += kWord) {
    Address word = 0;
    std::copy_n(&bytes[offset], kWord, reinterpret_cast<std::uint8_t*>(&word));
    visit(word, address + offset);
  }
}

/// Whether it works on memory, which may go on after its call has returned.
bool isWork(const trace::Action& action);

}  // namespace memlane::record
