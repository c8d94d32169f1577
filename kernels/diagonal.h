// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>

namespace memlane::kernels {

/// A CSR matrix in device memory. `columnIndices` must be aligned as cudaMalloc aligns it.
struct DeviceCsr {
  std::int32_t rows = 0;
  std::int32_t columns = 0;
  std::int32_t entries = 0;
  const std::int32_t* rowOffsets = nullptr;
  const std::int32_t* columnIndices = nullptr;
  const double* values = nullptr;  ///< real and imaginary parts in turn, if complex
  bool isComplex = false;
  bool isCanonical = false;  ///< the columns of each row rise, with no duplicates: lets the kernel search, not scan
};

/// Launches the kernel that writes the min(rows, columns) diagonal values. Duplicates are summed, and a missing entry
/// is zero. Throws CudaError.
void extractDiagonal(const DeviceCsr& matrix, double* diagonal);

}  // namespace memlane::kernels
