#include "core/matrix/hermitian.h"

#include <fmt/format.h>

#include "core/matrix/number.h"

namespace memlane::matrix {
namespace {

constexpr double kTolerance = 1e-12;  // a product such as Q D Q' is symmetric only up to rounding

double magnitude(Value value) { return std::max(std::abs(value.real()), std::abs(value.imag())); }

}  // namespace

void requireHermitian(const Matrix& matrix) {
  if (matrix.rows != matrix.columns) {
    throw MatrixError(
        fmt::format("the matrix is not square: it has {} rows and {} columns", matrix.rows, matrix.columns));
  }
  const std::size_t order = matrix.rows;
  if (order == 0 || order > kLargestEigenOrder) {
    throw MatrixError(fmt::format("the eigen solver takes 1 to {} rows, not {}", kLargestEigenOrder, order));
  }
  const std::vector<double> dense = matrix.columnMajor();
  const auto at = [&](std::size_t row, std::size_t column) {
    return valueAt(dense, (column * order) + row, matrix.isComplex);
  };
  const auto entry = [&](std::size_t row, std::size_t column) {
    return fmt::format("row {}, column {} holds {}", row + 1, column + 1, format(at(row, column), matrix.isComplex));
  };

  double largest = 0;
  for (std::size_t element = 0; element < order * order; ++element) {
    const Value value = valueAt(dense, element, matrix.isComplex);
    if (!std::isfinite(value.real()) || !std::isfinite(value.imag())) {
      throw MatrixError("the matrix is not finite: " + entry(element % order, element / order));
    }
    largest = std::max(largest, magnitude(value));
  }
  for (std::size_t row = 0; row < order; ++row) {
    for (std::size_t column = row; column < order; ++column) {
      if (magnitude(at(row, column) - std::conj(at(column, row))) <= kTolerance * largest) continue;
      throw MatrixError(fmt::format("the matrix is not {}: {}, {}", matrix.isComplex ? "Hermitian" : "symmetric",
                                    entry(row, column),
                                    row == column ? "which is not real" : "but " + entry(column, row)));
    }
  }
}

}  // namespace memlane::matrix
