// SPDX-License-Identifier: MIT
#include "core/lab/experiment.h"

namespace memlane::lab {

layout::Shape RoundTrip::shape() const {
  layout::Shape shape{element, rows, columns, depth};
  if (!ragged) return shape;
  shape.rowOffsets = {0};
  for (std::uint64_t row = 0; row < rows * depth; ++row) {
    shape.rowOffsets.push_back(shape.rowOffsets.back() + static_cast<std::int32_t>(rowLength(row)));
  }
  return shape;
}

std::string wayOf(layout::Kind device, buffers::Memory host) {
  return std::string(infoOf(device).name).append(", ").append(nameOf(host));
}

}  // namespace memlane::lab
