// SPDX-License-Identifier: MIT
#include "core/layout/transfer.h"

#include <stdexcept>

namespace memlane::layout {
namespace {

bool haveSameRowLengths(const Layout& a, const Layout& b) {
  if (a.shape().rowOffsets.empty() && b.shape().rowOffsets.empty()) return true;
  for (std::uint64_t row = 1; row <= a.rowCount(); ++row) {
    if (a.rowOffset(row) != b.rowOffset(row)) return false;
  }
  return true;
}

Transfer bytes(Place destination, Place source, std::uint64_t size) {
  return {destination.part, source.part, {destination.offset, size}, {source.offset, size}};
}

Region pitchedRows(const Layout& layout) {
  const Shape& shape = layout.shape();
  return {0, layout.width(), shape.rows, shape.depth, layout.pitch(), layout.pitch() * shape.rows};
}

std::vector<Transfer> rowByRow(const Layout& destination, const Layout& source) {
  std::vector<Transfer> transfers;
  for (std::uint64_t row = 0; row < source.rowCount(); ++row) {
    const Run from = source.run(row);
    if (from.count > 0) transfers.push_back(bytes(destination.run(row).first, from.first, from.count * from.stride));
  }
  return transfers;
}

std::vector<Transfer> pieceByPiece(const Layout& destination, const Layout& source) {
  std::vector<Transfer> transfers;
  for (std::size_t piece = 0; piece < source.pieces().size(); ++piece) {
    const std::uint64_t size = source.rowOffset(source.rowCount()) * source.pieces()[piece].size;
    transfers.push_back(bytes(destination.run(0, piece).first, source.run(0, piece).first, size));
  }
  return transfers;
}

}  // namespace

int Transfer::dimensions() const {
  if (source.depth > 1) return 3;
  return source.pitch > 0 ? 2 : 1;
}

std::optional<std::vector<Transfer>> planTransfers(const Layout& destination, const Layout& source) {
  const Shape& to = destination.shape();
  const Shape& from = source.shape();
  if (to.element != from.element || to.rows != from.rows || to.columns != from.columns || to.depth != from.depth) {
    throw std::invalid_argument("the two sides of a copy differ in their elements or their dimensions");
  }
  const bool sameOrder = destination.kind() == source.kind() ? to.columnIndices == from.columnIndices
                                                             : destination.hasPlainRows() && source.hasPlainRows();
  if (!sameOrder || !haveSameRowLengths(destination, source)) return std::nullopt;
  if (source.rowOffset(source.rowCount()) == 0) return std::vector<Transfer>{};

  const auto either = [&](Kind kind) { return destination.kind() == kind || source.kind() == kind; };
  if (either(Kind::Jagged)) return rowByRow(destination, source);
  if (!either(Kind::Pitched)) return pieceByPiece(destination, source);
  return std::vector<Transfer>{
      {destination.run(0).first.part, source.run(0).first.part, pitchedRows(destination), pitchedRows(source)}};
}

}  // namespace memlane::layout
