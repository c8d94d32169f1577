// SPDX-License-Identifier: MIT
#include "core/layout/region.h"

namespace memlane::layout {
namespace {

constexpr std::uint64_t kLargest = std::numeric_limits<std::uint64_t>::max();

std::uint64_t sum(std::uint64_t a, std::uint64_t b) { return a + std::min(b, kLargest - a); }

std::uint64_t product(std::uint64_t a, std::uint64_t b) {
  std::uint64_t result = 0;
  return __builtin_mul_overflow(a, b, &result) ? kLargest : result;
}

}  // namespace

std::uint64_t Region::rowCount() const { return product(height, depth); }

std::uint64_t Region::byteCount() const { return product(width, rowCount()); }

Range Region::row(std::uint64_t index) const {
  if (empty()) return {address, 0};
  return {addressOf({0, index % height, index / height}), width};
}

Range Region::span() const {
  if (empty()) return {address, 0};
  return {address, addressOf({width, height - 1, depth - 1}) - address};
}

Address Region::addressOf(Position position) const {
  return sum(sum(address, position.column), sum(product(position.row, pitch), product(position.slice, slicePitch)));
}

Position Region::positionOf(Address byte) const {
  std::uint64_t offset = byte - address;
  const std::uint64_t slice = depth > 1 && slicePitch > 0 ? offset / slicePitch : 0;
  offset -= slice * slicePitch;
  const std::uint64_t rowInSlice = pitch > 0 && (height > 1 || pitch >= width) ? offset / pitch : 0;
  return {offset - (rowInSlice * pitch), rowInSlice, slice};
}

std::optional<std::uint64_t> Region::ordinalOf(Address byte) const {
  if (!span().contains(byte)) return std::nullopt;
  const Position at = positionOf(byte);
  if (at.column >= width || at.row >= height || at.slice >= depth) return std::nullopt;
  return (((at.slice * height) + at.row) * width) + at.column;
}

Address Region::addressOfOrdinal(std::uint64_t ordinal) const {
  return empty() ? address : sum(row(ordinal / width).address, ordinal % width);
}

}  // namespace memlane::layout
