// SPDX-License-Identifier: MIT
// Which copies move a matrix from one layout to another.
#pragma once

#include "core/layout/layout.h"

namespace memlane::layout {

/// One call of cudaMemcpy, cudaMemcpy2D or cudaMemcpy3D. The regions' addresses are offsets into the parts.
struct Transfer {
  std::size_t destinationPart = 0;
  std::size_t sourcePart = 0;
  Region destination;
  Region source;

  [[nodiscard]] int dimensions() const;
};

/// The fewest copies that move the values. None if the elements must first be rearranged, which no copy does.
/// Throws std::invalid_argument if the two differ in their elements or their dimensions.
std::optional<std::vector<Transfer>> planTransfers(const Layout& destination, const Layout& source);

}  // namespace memlane::layout
