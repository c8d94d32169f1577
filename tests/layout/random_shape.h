#pragma once

#include <numeric>
#include <random>

#include "core/layout/layout.h"

namespace memlane::layout {

/// A small shape of any element: full, ragged, or sparse with its columns in any order.
inline Shape randomShape(std::mt19937& random) {
  Shape shape{elements()[random() % elements().size()].element, 1 + (random() % 6), 1 + (random() % 7),
              random() % 3 == 0 ? 3U : 1U};
  const auto pattern = random() % 3;
  if (pattern == 0) return shape;
  std::vector<std::int32_t> columns(shape.columns);
  std::iota(columns.begin(), columns.end(), 0);
  shape.rowOffsets = {0};
  for (std::uint64_t row = 0; row < shape.rows * shape.depth; ++row) {
    const auto length = static_cast<std::int32_t>(random() % (shape.columns + 1));
    shape.rowOffsets.push_back(shape.rowOffsets.back() + length);
    std::ranges::shuffle(columns, random);
    if (pattern == 2) shape.columnIndices.insert(shape.columnIndices.end(), columns.begin(), columns.begin() + length);
  }
  return shape;
}

}  // namespace memlane::layout
