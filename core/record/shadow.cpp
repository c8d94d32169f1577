// SPDX-License-Identifier: MIT
#include "core/record/shadow.h"

#include "core/record/mapping.h"

namespace memlane::record {
namespace {

void assignBits(std::uint8_t* leaf, std::uint64_t first, std::uint64_t end, bool value) {
  const auto assignPart = [value](std::uint8_t& byte, unsigned mask) {
    byte = static_cast<std::uint8_t>(value ? byte | mask : byte & ~mask);
  };
  const unsigned fromFirst = 0xffU << (first % 8);
  const unsigned belowEnd = (1U << (end % 8)) - 1;
  if (first / 8 == end / 8) {
    assignPart(leaf[first / 8], fromFirst & belowEnd);
    return;
  }
  assignPart(leaf[first / 8], fromFirst);
  std::memset(leaf + (first / 8) + 1, value ? 0xff : 0, (end / 8) - (first / 8) - 1);
  assignPart(leaf[end / 8], belowEnd);
}

}  // namespace

std::optional<Address> Shadow::firstSet(Range range) const {
  for (Address next = range.address; next < range.end();) {
    const std::uint64_t count =
        std::min({std::uint64_t{kWidestTest}, range.end() - next, kLeafSpan - (next % kLeafSpan)});
    if (const std::uint32_t found = bits(next, count)) return next + static_cast<unsigned>(std::countr_zero(found));
    next += count;
  }
  return std::nullopt;
}

void Shadow::assign(Range range, bool value) {
  while (range.size > 0) {
    const std::uint64_t offset = range.address % kLeafSpan;
    const std::uint64_t count = std::min(range.size, kLeafSpan - offset);
    auto& leaf = leaves_[(range.address / kLeafSpan) % kLeaves];
    // The extra page lets a test read a whole word at the leaf's end.
    if (leaf == nullptr && value) leaf = mapGuarded((kLeafSpan / 8) + kPage).data();
    if (leaf != nullptr) assignBits(leaf, offset, offset + count, value);
    range = {range.address + count, range.size - count};
  }
}

}  // namespace memlane::record
