// SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <optional>

namespace memlane {

/// An address in the recorded program. Host and device share one address space, as they do under CUDA.
using Address = std::uint64_t;

namespace layout {

/// Consecutive bytes. Sizes come from faulty programs, so ends saturate rather than wrap.
struct Range {
  Address address = 0;
  std::uint64_t size = 0;

  [[nodiscard]] constexpr Address end() const {
    return address + std::min(size, std::numeric_limits<Address>::max() - address);
  }
  [[nodiscard]] constexpr bool contains(Address byte) const { return byte >= address && byte < end(); }
  [[nodiscard]] constexpr bool contains(Range other) const { return other.address >= address && other.end() <= end(); }
  [[nodiscard]] constexpr Range intersection(Range other) const {
    const Address first = std::max(address, other.address);
    return {first, std::max(first, std::min(end(), other.end())) - first};
  }
  [[nodiscard]] constexpr bool overlaps(Range other) const { return intersection(other).size > 0; }
  bool operator==(const Range&) const = default;
};

/// Where a byte lies in a Region. A column at or past the width is padding.
struct Position {
  std::uint64_t column = 0;  ///< in bytes
  std::uint64_t row = 0;
  std::uint64_t slice = 0;
  bool operator==(const Position&) const = default;
};

/// `depth` slices of `height` rows of `width` bytes: one side of a copy, or a pitched block.
struct Region {
  Address address = 0;
  std::uint64_t width = 0;
  std::uint64_t height = 1;
  std::uint64_t depth = 1;
  std::uint64_t pitch = 0;       ///< bytes from a row to the next; unused for one row
  std::uint64_t slicePitch = 0;  ///< bytes from a slice to the next; unused for one slice

  [[nodiscard]] constexpr bool empty() const { return width == 0 || height == 0 || depth == 0; }
  /// Rows in all slices together.
  [[nodiscard]] std::uint64_t rowCount() const;
  /// Bytes in the rows, without the gaps between them.
  [[nodiscard]] std::uint64_t byteCount() const;
  /// Row `index`, counted through the slices.
  [[nodiscard]] Range row(std::uint64_t index) const;
  /// From the first byte to the last, gaps included.
  [[nodiscard]] Range span() const;
  [[nodiscard]] Address addressOf(Position position) const;
  /// The inverse of addressOf, for a byte at or after `address`.
  [[nodiscard]] Position positionOf(Address byte) const;
  /// How many bytes of the rows come before `byte`, if it lies in one. Pairs up the two sides of a copy.
  [[nodiscard]] std::optional<std::uint64_t> ordinalOf(Address byte) const;
  /// The inverse of ordinalOf.
  [[nodiscard]] Address addressOfOrdinal(std::uint64_t ordinal) const;
  bool operator==(const Region&) const = default;
};

}  // namespace layout
}  // namespace memlane
