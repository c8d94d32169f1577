// SPDX-License-Identifier: MIT
// The ways to lay a matrix out in memory: which blocks each takes, and where in them each element is.
#pragma once

#include <string>
#include <vector>

#include "core/layout/element.h"
#include "core/layout/region.h"

namespace memlane::layout {

enum class Kind : std::uint8_t { Flat, ColumnMajor, Pitched, Jagged, Flattened, Csr, Aos, Soa };

struct KindInfo {
  Kind kind = Kind::Flat;
  std::string_view name;   ///< on the command line
  std::string_view title;  ///< for people
};

/// In the order of the enumerators.
std::span<const KindInfo> kinds();
const KindInfo& infoOf(Kind kind);

struct Shape {
  Element element = Element::Float;
  std::uint64_t rows = 0;  ///< in each slice
  std::uint64_t columns = 0;
  std::uint64_t depth = 1;
  /// How many elements are stored before each row, and after the last. Empty if every row is full. Only jagged,
  /// flattened and CSR layouts leave elements out; the others hold zeros in their place.
  std::vector<std::int32_t> rowOffsets;
  /// The column of each element that CSR stores. Empty if each row runs from column 0 with no gaps.
  std::vector<std::int32_t> columnIndices;
};

struct Index {
  std::uint64_t row = 0;  ///< counted through the slices
  std::uint64_t column = 0;
  bool operator==(const Index&) const = default;
};

enum class Role : std::uint8_t { Values, RowPointers, RowOffsets, ColumnIndices };

/// One of the blocks that a layout takes.
struct Part {
  Role role = Role::Values;
  std::string suffix;                ///< what follows the matrix's name: "", "[2]", ".values"
  Element element = Element::Float;  ///< for RowPointers, what they point to
  Region region;                     ///< from address 0; a row of it is a column of a column-major matrix

  [[nodiscard]] std::uint64_t elementSize() const;
  [[nodiscard]] std::string typeName() const;
  /// With the padding after the last row.
  [[nodiscard]] std::uint64_t size() const { return region.slicePitch * region.depth; }
};

struct Place {
  std::size_t part = 0;
  std::uint64_t offset = 0;
  bool operator==(const Place&) const = default;
};

/// Bytes of an element that are stored together: a field in a struct of arrays, and otherwise all of it.
struct Piece {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

/// Where one piece of each stored element of a row is.
struct Run {
  Place first;
  std::uint64_t stride = 0;
  std::uint64_t count = 0;
};

class Layout {
 public:
  /// `pitch` is for pitched layouts; 0 stands for rows with no padding. Throws std::invalid_argument for a shape that
  /// contradicts itself, and std::length_error for one whose size overflows.
  Layout(Kind kind, Shape shape, std::uint64_t pitch = 0);

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] const Shape& shape() const { return shape_; }
  [[nodiscard]] std::uint64_t elementSize() const { return infoOf(shape_.element).size; }
  /// Rows in all slices together.
  [[nodiscard]] std::uint64_t rowCount() const { return shape_.rows * shape_.depth; }
  /// Bytes in a full row.
  [[nodiscard]] std::uint64_t width() const { return shape_.columns * elementSize(); }
  [[nodiscard]] std::uint64_t pitch() const { return pitch_; }

  [[nodiscard]] std::size_t partCount() const;
  [[nodiscard]] Part part(std::size_t index) const;

  [[nodiscard]] const std::vector<Piece>& pieces() const { return pieces_; }
  [[nodiscard]] Run run(std::uint64_t row, std::size_t piece = 0) const;
  /// How many elements are stored before `row`, which may be rowCount().
  [[nodiscard]] std::uint64_t rowOffset(std::uint64_t row) const;
  /// The column of the element that is stored at `position` in `row`.
  [[nodiscard]] std::uint64_t columnAt(std::uint64_t row, std::uint64_t position) const;
  /// Whether each row is consecutive bytes that hold its columns in order, from the first.
  [[nodiscard]] bool hasPlainRows() const;

  /// None for an element that is not stored.
  [[nodiscard]] std::optional<Place> placeOf(Index index, std::size_t piece = 0) const;
  /// The element that the byte at `place` belongs to. None between rows, and in tables of pointers or indices.
  [[nodiscard]] std::optional<Index> indexAt(Place place) const;

 private:
  void checkPattern() const;
  [[nodiscard]] Region valuesRegion(std::size_t piece) const;

  Kind kind_;
  Shape shape_;
  std::uint64_t pitch_;
  std::vector<Piece> pieces_;
};

}  // namespace memlane::layout
