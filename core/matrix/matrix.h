#pragma once

#include <complex>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace memlane::matrix {

using Value = std::complex<double>;

inline constexpr std::uint64_t kMostRows = 1 << 24;  ///< and columns
inline constexpr std::uint64_t kMostEntries = 1 << 26;
inline constexpr std::uint64_t kLargestEigenOrder = 8192;

/// A matrix that cannot be read or used. Its text says where and why.
class MatrixError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Element `index` of an array that holds real and imaginary parts in turn, if it is complex.
inline Value valueAt(std::span<const double> values, std::size_t index, bool isComplex) {
  return isComplex ? Value(values[2 * index], values[(2 * index) + 1]) : Value(values[index]);
}

/// In CSR form. Each row keeps its entries in the order of the file, duplicates and zeros included.
struct Matrix {
  std::int32_t rows = 0;
  std::int32_t columns = 0;
  bool isComplex = false;
  std::vector<std::int32_t> rowOffsets;
  std::vector<std::int32_t> columnIndices;
  std::vector<double> values;  ///< real and imaginary parts in turn, if complex

  /// Whether the columns of each row rise, with no duplicates.
  [[nodiscard]] bool isCanonical() const;
  /// Every element, column after column, in the form of `values`. Duplicates are summed.
  [[nodiscard]] std::vector<double> columnMajor() const;
};

/// Throws MatrixError for dimensions or a number of entries past the limits.
void checkLimits(std::uint64_t rows, std::uint64_t columns, std::uint64_t entries);

/// Collects entries in any order.
class Builder {
 public:
  /// Indices count from 0, and must lie within the dimensions that finish() is given.
  void add(std::uint64_t row, std::uint64_t column, Value value);
  [[nodiscard]] Matrix finish(std::uint64_t rows, std::uint64_t columns, bool isComplex) const;

 private:
  struct Entry {
    std::int32_t row;
    std::int32_t column;
    Value value;
  };
  std::vector<Entry> entries_;
};

}  // namespace memlane::matrix
