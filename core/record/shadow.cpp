// SPDX-License-Identifier: MIT
#include "core/record/shadow.h"

#include "core/record/mapping.h"

namespace memlane::record {
namespace {

void assignBits(std::uint8_t* leaf, std::uint64_t first, std::uint64_t end, bool value) {
  auto* const words = reinterpret_cast<std::uint64_t*>(leaf);
  std::uint64_t mask = ~std::uint64_t{0} << (first % 64);
  for (std::uint64_t index = first / 64; index <= end / 64; ++index, mask = ~std::uint64_t{0}) {
    if (index == end / 64) mask &= (std::uint64_t{1} << (end % 64)) - 1;
    words[index] = value ? words[index] | mask : words[index] & ~mask;
  }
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
    if (leaf == nullptr && value) __atomic_store_n(&leaf, mapGuarded((kLeafSpan / 8) + kPage).data(), __ATOMIC_RELEASE);
    if (leaf != nullptr) assignBits(leaf, offset, offset + count, value);
    range = {range.address + count, range.size - count};
  }
}

}  // namespace memlane::record
