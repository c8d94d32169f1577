#include "core/matrix/matrix.h"

#include <algorithm>
#include <numeric>

namespace memlane::matrix {

bool Matrix::isCanonical() const {
  for (std::int32_t row = 0; row < rows; ++row) {
    const auto end = columnIndices.begin() + rowOffsets[row + 1];
    if (std::adjacent_find(columnIndices.begin() + rowOffsets[row], end, std::greater_equal()) != end) return false;
  }
  return true;
}

std::vector<double> Matrix::columnMajor() const {
  const std::size_t parts = isComplex ? 2 : 1;
  std::vector<double> dense(parts * rows * columns);
  for (std::int32_t row = 0; row < rows; ++row) {
    for (std::int32_t entry = rowOffsets[row]; entry < rowOffsets[row + 1]; ++entry) {
      const std::size_t element = (static_cast<std::size_t>(columnIndices[entry]) * rows) + row;
      for (std::size_t part = 0; part < parts; ++part)
        dense[(element * parts) + part] += values[(entry * parts) + part];
    }
  }
  return dense;
}

void checkLimits(std::uint64_t rows, std::uint64_t columns, std::uint64_t entries) {
  if (std::max(rows, columns) > kMostRows) {
    throw MatrixError("a matrix of " + std::to_string(rows) + " x " + std::to_string(columns) +
                      " is past the limit of " + std::to_string(kMostRows) + " rows or columns");
  }
  if (entries > kMostEntries) {
    throw MatrixError(std::to_string(entries) + " entries are past the limit of " + std::to_string(kMostEntries));
  }
}

void Builder::add(std::uint64_t row, std::uint64_t column, Value value) {
  checkLimits(row + 1, column + 1, entries_.size() + 1);
  entries_.push_back({static_cast<std::int32_t>(row), static_cast<std::int32_t>(column), value});
}

Matrix Builder::finish(std::uint64_t rows, std::uint64_t columns, bool isComplex) const {
  checkLimits(rows, columns, entries_.size());
  const std::size_t parts = isComplex ? 2 : 1;
  Matrix matrix{static_cast<std::int32_t>(rows), static_cast<std::int32_t>(columns), isComplex};
  matrix.rowOffsets.resize(rows + 1);
  matrix.columnIndices.resize(entries_.size());
  matrix.values.resize(entries_.size() * parts);
  for (const Entry& entry : entries_) ++matrix.rowOffsets[entry.row];
  std::partial_sum(matrix.rowOffsets.begin(), matrix.rowOffsets.end(), matrix.rowOffsets.begin());
  // Filling each row from its end leaves its offset at its start.
  for (std::size_t index = entries_.size(); index-- > 0;) {
    const Entry& entry = entries_[index];
    const std::size_t position = --matrix.rowOffsets[entry.row];
    matrix.columnIndices[position] = entry.column;
    matrix.values[position * parts] = entry.value.real();
    if (isComplex) matrix.values[(position * parts) + 1] = entry.value.imag();
  }
  return matrix;
}

}  // namespace memlane::matrix
