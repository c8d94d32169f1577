#pragma once

#include "core/matrix/matrix.h"

namespace memlane::matrix {

/// Throws MatrixError, naming the offending entry, unless the matrix is square, finite, within kLargestEigenOrder, and
/// symmetric (Hermitian, if complex) to within 1e-12 of its largest entry.
void requireHermitian(const Matrix& matrix);

}  // namespace memlane::matrix
