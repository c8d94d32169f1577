// SPDX-License-Identifier: MIT
#include "core/layout/layout.h"

#include <array>
#include <stdexcept>

namespace memlane::layout {
namespace {

constexpr std::array kKinds{
    KindInfo{Kind::Flat, "flat", "flat, row-major"},     KindInfo{Kind::ColumnMajor, "column-major", "column-major"},
    KindInfo{Kind::Pitched, "pitched", "pitched"},       KindInfo{Kind::Jagged, "jagged", "jagged"},
    KindInfo{Kind::Flattened, "flattened", "flattened"}, KindInfo{Kind::Csr, "csr", "CSR"},
    KindInfo{Kind::Aos, "aos", "array of structs"},      KindInfo{Kind::Soa, "soa", "struct of arrays"},
};

constexpr std::uint64_t kLargestSize = std::numeric_limits<std::int64_t>::max();
constexpr std::uint64_t kLargestOffset = std::numeric_limits<std::int32_t>::max();

void checkProduct(std::initializer_list<std::uint64_t> factors, std::uint64_t limit, const char* otherwise) {
  std::uint64_t product = 1;
  for (const std::uint64_t factor : factors) {
    if (__builtin_mul_overflow(product, std::max<std::uint64_t>(factor, 1), &product) || product > limit) {
      throw std::length_error(otherwise);
    }
  }
}

bool hasRowOffsets(Kind kind) { return kind == Kind::Flattened || kind == Kind::Csr; }

Region stacked(std::uint64_t width, std::uint64_t pitch, std::uint64_t height, std::uint64_t depth) {
  return {.width = width, .height = height, .depth = depth, .pitch = pitch, .slicePitch = pitch * height};
}

Region line(std::uint64_t width) { return stacked(width, width, 1, 1); }

}  // namespace

std::span<const KindInfo> kinds() { return kKinds; }

const KindInfo& infoOf(Kind kind) { return kKinds.at(static_cast<std::size_t>(kind)); }

std::uint64_t Part::elementSize() const { return role == Role::RowPointers ? sizeof(Address) : infoOf(element).size; }

std::string Part::typeName() const {
  return std::string(infoOf(element).typeName) + (role == Role::RowPointers ? "*" : "");
}

Layout::Layout(Kind kind, Shape shape, std::uint64_t pitch) : kind_(kind), shape_(std::move(shape)), pitch_(pitch) {
  constexpr const char* kTooLarge = "the matrix's size in bytes does not fit in 63 bits";
  checkProduct({shape_.rows, shape_.depth, shape_.columns, elementSize()}, kLargestSize, kTooLarge);
  if (kind_ != Kind::Pitched || pitch_ == 0) pitch_ = width();
  if (pitch_ < width()) throw std::invalid_argument("the pitch is less than the width of a row");
  checkProduct({shape_.rows, shape_.depth, std::max(pitch_, sizeof(Address))}, kLargestSize, kTooLarge);

  const bool canBeRagged = (kind_ == Kind::Jagged || kind_ == Kind::Flattened) && shape_.columnIndices.empty();
  if (kind_ != Kind::Csr && !canBeRagged) {
    shape_.rowOffsets.clear();
    shape_.columnIndices.clear();
  }
  if (hasRowOffsets(kind_) && shape_.rowOffsets.empty()) {
    checkProduct({rowCount(), shape_.columns}, kLargestOffset, "the matrix has too many elements for 32-bit offsets");
  }
  checkPattern();

  if (kind_ != Kind::Soa) {
    pieces_.push_back({0, infoOf(shape_.element).size});
    return;
  }
  for (const Field& field : infoOf(shape_.element).fields) pieces_.push_back({field.offset, infoOf(field.scalar).size});
}

void Layout::checkPattern() const {
  const auto& offsets = shape_.rowOffsets;
  const auto& columns = shape_.columnIndices;
  if (!offsets.empty() && (offsets.size() != rowCount() + 1 || offsets[0] != 0 || !std::ranges::is_sorted(offsets))) {
    throw std::invalid_argument("the row offsets must rise from 0, and be one more in number than the rows");
  }
  const auto outside = [&](std::int32_t column) { return static_cast<std::uint64_t>(column) >= shape_.columns; };
  if (!columns.empty() && (columns.size() != rowOffset(rowCount()) || std::ranges::any_of(columns, outside))) {
    throw std::invalid_argument("each stored element must have one column index, within the matrix");
  }
  const auto tooLong = [&](std::int32_t from, std::int32_t to) { return to > from && outside(to - from - 1); };
  if (columns.empty() && std::ranges::adjacent_find(offsets, tooLong) != offsets.end()) {
    throw std::invalid_argument("a row is longer than the matrix is wide");
  }
}

std::size_t Layout::partCount() const {
  switch (kind_) {
    case Kind::Jagged: return 1 + rowCount();
    case Kind::Flattened: return 2;
    case Kind::Csr: return 3;
    default: return pieces_.size();
  }
}

Region Layout::valuesRegion(std::size_t piece) const {
  const std::uint64_t size = pieces_[piece].size;
  if (kind_ == Kind::ColumnMajor) return stacked(shape_.rows * size, shape_.rows * size, shape_.columns, shape_.depth);
  const std::uint64_t bytes = shape_.columns * size;
  return stacked(bytes, kind_ == Kind::Pitched ? pitch_ : bytes, shape_.rows, shape_.depth);
}

Part Layout::part(std::size_t index) const {
  const Element element = shape_.element;
  if (kind_ == Kind::Jagged) {
    if (index == 0) return {Role::RowPointers, "", element, line(rowCount() * sizeof(Address))};
    return {Role::Values, "[" + std::to_string(index - 1) + "]", element, line(run(index - 1).count * elementSize())};
  }
  if (hasRowOffsets(kind_)) {
    const std::uint64_t stored = rowOffset(rowCount());
    if (index + 1 == partCount()) return {Role::Values, ".values", element, line(stored * elementSize())};
    if (index == 0)
      return {Role::RowOffsets, ".offsets", Element::Int32, line((rowCount() + 1) * sizeof(std::int32_t))};
    return {Role::ColumnIndices, ".columns", Element::Int32, line(stored * sizeof(std::int32_t))};
  }
  if (pieces_.size() == 1) return {Role::Values, "", element, valuesRegion(0)};
  const Field& field = infoOf(element).fields[index];
  return {Role::Values, std::string(".").append(field.name), field.scalar, valuesRegion(index)};
}

std::uint64_t Layout::rowOffset(std::uint64_t row) const {
  return shape_.rowOffsets.empty() ? row * shape_.columns : shape_.rowOffsets[row];
}

Run Layout::run(std::uint64_t row, std::size_t piece) const {
  const std::uint64_t size = pieces_[piece].size;
  const std::uint64_t count = rowOffset(row + 1) - rowOffset(row);
  if (kind_ == Kind::Jagged) return {{1 + row, 0}, size, count};
  if (hasRowOffsets(kind_)) return {{partCount() - 1, rowOffset(row) * size}, size, count};
  const Region region = valuesRegion(piece);
  const std::uint64_t inSlice = row % shape_.rows;
  const std::uint64_t slice = row / shape_.rows;
  if (kind_ == Kind::ColumnMajor) return {{0, region.addressOf({inSlice * size, 0, slice})}, region.pitch, count};
  return {{piece, region.addressOf({0, inSlice, slice})}, size, count};
}

std::uint64_t Layout::columnAt(std::uint64_t row, std::uint64_t position) const {
  return shape_.columnIndices.empty() ? position : shape_.columnIndices[rowOffset(row) + position];
}

bool Layout::hasPlainRows() const {
  return kind_ != Kind::ColumnMajor && pieces_.size() == 1 && shape_.columnIndices.empty();
}

std::optional<Place> Layout::placeOf(Index index, std::size_t piece) const {
  if (index.row >= rowCount()) return std::nullopt;
  const Run stored = run(index.row, piece);
  std::uint64_t position = shape_.columnIndices.empty() ? index.column : 0;
  while (position < stored.count && columnAt(index.row, position) != index.column) ++position;
  if (position >= stored.count) return std::nullopt;
  return Place{stored.first.part, stored.first.offset + (position * stored.stride)};
}

std::optional<Index> Layout::indexAt(Place place) const {
  if (place.part >= partCount()) return std::nullopt;
  const Part block = part(place.part);
  if (block.role != Role::Values || !block.region.ordinalOf(place.offset)) return std::nullopt;
  const Position at = block.region.positionOf(place.offset);
  const std::uint64_t position = at.column / block.elementSize();
  if (kind_ == Kind::Jagged) return Index{place.part - 1, position};
  if (kind_ == Kind::ColumnMajor) return Index{(at.slice * shape_.rows) + position, at.row};
  if (!hasRowOffsets(kind_)) return Index{(at.slice * shape_.rows) + at.row, position};
  const auto& offsets = shape_.rowOffsets;
  const std::uint64_t row =
      offsets.empty() ? position / shape_.columns
                      : std::ranges::upper_bound(offsets, static_cast<std::int32_t>(position)) - offsets.begin() - 1;
  return Index{row, columnAt(row, position - rowOffset(row))};
}

}  // namespace memlane::layout
