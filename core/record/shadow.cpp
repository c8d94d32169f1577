// SPDX-License-Identifier: MIT
#include "core/record/shadow.h"

#include "core/record/mapping.h"

namespace memlane::record {

std::optional<Address> Shadow::firstSet(Range range) const {
  for (Address next = range.address; next < range.end();) {
    const std::uint8_t* leaf = __atomic_load_n(&leaves_[(next / kLeafSpan) % kLeaves], __ATOMIC_RELAXED);
    const Address end = Range{next, kLeafSpan - (next % kLeafSpan)}.intersection(range).end();
    for (; leaf != nullptr && next < end; next += 64 - (next % 64)) {
      const std::uint64_t word = reinterpret_cast<const std::uint64_t*>(leaf)[next % kLeafSpan / 64] >> (next % 64);
      if (word == 0) continue;
      const Address found = next + static_cast<unsigned>(std::countr_zero(word));
      return found < end ? std::optional(found) : std::nullopt;
    }
    next = end;
  }
  return std::nullopt;
}

void Shadow::assignAcrossLeaves(Range range, bool value) {
  while (range.size > 0) {
    const std::uint64_t offset = range.address % kLeafSpan;
    const std::uint64_t count = std::min(range.size, kLeafSpan - offset);
    const std::uint64_t index = (range.address / kLeafSpan) % kLeaves;
    auto& leaf = leaves_[index];
    if (leaf == nullptr && value) {
      // The extra page lets a test read a whole word at the leaf's end.
      std::uint8_t* bytes = base_ != 0 ? pointerTo<std::uint8_t>(base_ + (index * kLeafSpan / 8))
                                       : mapGuarded((kLeafSpan / 8) + kPage).data();
      __atomic_store_n(&leaf, bytes, __ATOMIC_RELEASE);
    }
    if (leaf != nullptr) assignBits(reinterpret_cast<std::uint64_t*>(leaf), offset, offset + count, value);
    range = {range.address + count, range.size - count};
  }
}

}  // namespace memlane::record
