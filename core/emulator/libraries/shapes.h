// SPDX-License-Identifier: MIT
// The memory that BLAS means by a matrix or a vector. Sizes that are not positive give an empty region.
#pragma once

#include <bit>
#include <cstdlib>

#include "core/layout/region.h"

namespace memlane::emulator {

inline layout::Region matrixRegion(const void* start, std::int64_t rows, std::int64_t columns, std::int64_t leading,
                                   std::size_t elementSize) {
  const auto count = [](std::int64_t value) { return static_cast<std::uint64_t>(std::max(value, 0L)); };
  return {std::bit_cast<Address>(start), count(rows) * elementSize, count(columns), 1, count(leading) * elementSize};
}

inline layout::Region vectorRegion(const void* start, std::int64_t count, std::int64_t stride,
                                   std::size_t elementSize) {
  if (std::abs(stride) == 1) return matrixRegion(start, count, 1, 0, elementSize);
  return matrixRegion(start, 1, count, std::abs(stride), elementSize);
}

}  // namespace memlane::emulator
