#pragma once

#include <algorithm>
#include <vector>

#include "core/matrix/matrix.h"

namespace memlane::kernels {

struct EigenErrors {
  double residual = 0;       ///< the largest entry of A V - V W, over the largest eigenvalue
  double orthogonality = 0;  ///< the largest entry of V* V - I
};

/// Both matrices are column-major. A NaN anywhere makes the errors NaN.
inline EigenErrors errorsOf(std::span<const double> original, std::span<const double> eigenvalues,
                            std::span<const double> vectors, bool isComplex) {
  const std::size_t order = eigenvalues.size();
  const auto at = [&](std::span<const double> values, std::size_t row, std::size_t column) {
    return matrix::valueAt(values, (column * order) + row, isComplex);
  };
  const auto raise = [](double& worst, double error) { worst = std::isnan(error) ? error : std::max(worst, error); };
  const double scale = std::max({std::abs(eigenvalues.front()), std::abs(eigenvalues.back()), 1e-300});
  EigenErrors errors;
  for (std::size_t i = 0; i < order; ++i) {
    for (std::size_t j = 0; j < order; ++j) {
      matrix::Value residual = -at(vectors, i, j) * eigenvalues[j];
      matrix::Value product = i == j ? -1 : 0;
      for (std::size_t k = 0; k < order; ++k) {
        residual += at(original, i, k) * at(vectors, k, j);
        product += std::conj(at(vectors, k, i)) * at(vectors, k, j);
      }
      raise(errors.residual, std::abs(residual) / scale);
      raise(errors.orthogonality, std::abs(product));
    }
  }
  return errors;
}

}  // namespace memlane::kernels
