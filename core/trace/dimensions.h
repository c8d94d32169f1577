// SPDX-License-Identifier: MIT
// Arithmetic on the shapes of grids and blocks.
#pragma once

#include "core/trace/calls.h"

namespace memlane::trace {

constexpr std::uint64_t volume(Dim3 shape) { return std::uint64_t{shape.x} * shape.y * shape.z; }

/// `index` counts with x fastest, then y, then z.
constexpr Dim3 coordinatesOf(std::uint64_t index, Dim3 shape) {
  const std::uint64_t across = std::max(shape.x, 1U);
  const std::uint64_t down = std::max(shape.y, 1U);
  return {static_cast<std::uint32_t>(index % across), static_cast<std::uint32_t>(index / across % down),
          static_cast<std::uint32_t>(index / across / down)};
}

}  // namespace memlane::trace
