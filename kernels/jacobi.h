// SPDX-License-Identifier: MIT
#pragma once

namespace memlane::kernels {

/// A warp has a lane for each pair of columns.
inline constexpr int kLargestJacobiOrder = 64;

/// Launches the one-block eigen solver. Its arguments mean what they do to cuSOLVER's syevd, with the lower triangle.
void launchJacobi(int order, double* matrix, double* eigenvalues, int* info);

}  // namespace memlane::kernels
