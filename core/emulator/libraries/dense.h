// SPDX-License-Identifier: MIT
// The linear algebra that Eigen does for the stand-ins, on packed column-major matrices.
// Eigen is slow to compile, so it is kept behind this header, which should depend on nothing else.
#pragma once

#include <complex>
#include <cstdint>
#include <optional>
#include <vector>

namespace memlane::emulator {

/// `a`, of `rows` by `inner`, times `b`, of `inner` by `columns`.
/// For float, double and std::complex<double>.
template <class T>
std::vector<T> multiply(const std::vector<T>& a, const std::vector<T>& b, std::int64_t rows, std::int64_t inner,
                        std::int64_t columns);

/// The eigenvalues, ascending, of the self-adjoint matrix whose lower triangle is given; nothing if they do not
/// converge. With `wantVectors`, the matrix is replaced by the eigenvectors.
/// For double and std::complex<double>.
template <class T>
std::optional<std::vector<double>> solveSelfAdjoint(std::vector<T>& matrix, std::int64_t size, bool wantVectors);

}  // namespace memlane::emulator
