// SPDX-License-Identifier: MIT
#pragma once

#include "core/buffers/block.h"

struct cusolverDnContext;

namespace memlane::kernels {

/// Eigenvalues and eigenvectors of real symmetric or complex Hermitian matrices of one order. Small real ones go to
/// the one-block Jacobi kernel, and the rest to cuSOLVER. Throws CudaError.
class EigenSolver {
 public:
  EigenSolver(int order, bool isComplex);

  /// Reads the lower triangle of the column-major `matrix`, and overwrites it with the eigenvectors, one a column.
  /// The eigenvalues ascend. Both are in device memory, and the matrix must be finite.
  void launch(double* matrix, double* eigenvalues);
  /// Waits for the result, and throws if the iteration did not converge.
  void finish() const;

 private:
  struct Destroy {
    void operator()(cusolverDnContext* handle) const;
  };
  template <class Scalar, class SizeQuery, class Routine>
  void callLibrary(SizeQuery sizeQuery, Routine routine, Scalar* matrix, double* eigenvalues);

  int order_;
  bool isComplex_;
  buffers::Block info_;
  buffers::Block workspace_;
  int workspaceLength_ = 0;
  std::unique_ptr<cusolverDnContext, Destroy> handle_;
};

}  // namespace memlane::kernels
