// SPDX-License-Identifier: MIT
#include "core/emulator/libraries/dense.h"

#include <Eigen/Eigenvalues>

namespace memlane::emulator {

template <class T>
std::vector<T> multiply(const std::vector<T>& a, const std::vector<T>& b, std::int64_t rows, std::int64_t inner,
                        std::int64_t columns) {
  using View = Eigen::Map<const Eigen::MatrixX<T>>;
  std::vector<T> product(rows * columns);
  Eigen::Map<Eigen::MatrixX<T>>(product.data(), rows, columns).noalias() =
      View(a.data(), rows, inner) * View(b.data(), inner, columns);
  return product;
}

template <class T>
std::optional<std::vector<double>> solveSelfAdjoint(std::vector<T>& matrix, std::int64_t size, bool wantVectors) {
  Eigen::Map<Eigen::MatrixX<T>> view(matrix.data(), size, size);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixX<T>> solver(
      view, wantVectors ? Eigen::ComputeEigenvectors : Eigen::EigenvaluesOnly);
  if (solver.info() != Eigen::Success) return std::nullopt;
  if (wantVectors) view = solver.eigenvectors();
  return std::vector<double>(solver.eigenvalues().begin(), solver.eigenvalues().end());
}

using DoubleComplex = std::complex<double>;
template std::vector<float> multiply(const std::vector<float>&, const std::vector<float>&, std::int64_t, std::int64_t,
                                     std::int64_t);
template std::vector<double> multiply(const std::vector<double>&, const std::vector<double>&, std::int64_t,
                                      std::int64_t, std::int64_t);
template std::vector<DoubleComplex> multiply(const std::vector<DoubleComplex>&, const std::vector<DoubleComplex>&,
                                             std::int64_t, std::int64_t, std::int64_t);
template std::optional<std::vector<double>> solveSelfAdjoint(std::vector<double>&, std::int64_t, bool);
template std::optional<std::vector<double>> solveSelfAdjoint(std::vector<DoubleComplex>&, std::int64_t, bool);

}  // namespace memlane::emulator
