#include <random>

#include "core/buffers/cuda_error.h"
#include "kernels/diagonal.h"
#include "kernels/eigen_solver.h"
#include "tests/buffers/device_test.h"
#include "tests/kernels/eigen_errors.h"

// LAPACK is the reference, because the emulated device's stand-in for cuSOLVER is Eigen.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" void zheev_(const char* job, const char* triangle, const int* order, std::complex<double>* matrix,
                       const int* leading, double* eigenvalues, std::complex<double>* work, const int* workLength,
                       double* realWork, int* info, std::size_t jobLength, std::size_t triangleLength);

namespace memlane::kernels {
namespace {

using buffers::Block;
using matrix::Matrix;
using matrix::Value;
using Diagonal = buffers::DeviceTest;
using Eigenproblem = buffers::DeviceTest;

template <class T>
Block upload(const std::vector<T>& values) {
  Block block(buffers::Memory::Device, values.size() * sizeof(T));
  buffers::check(cudaMemcpy(block.data(), values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice), "upload");
  return block;
}

std::vector<double> download(const Block& block, std::size_t count) {
  std::vector<double> values(count);
  buffers::check(cudaMemcpy(values.data(), block.data(), count * sizeof(double), cudaMemcpyDeviceToHost), "download");
  return values;
}

/// Rows that are empty, banded, spread out or bunched up, so that interpolation guesses both well and badly.
Matrix randomSparse(std::mt19937& random, bool canonical, bool isComplex) {
  const int rows = 1 + (random() % 150);
  const int columns = 1 + (random() % 400);
  const int longest = 1 + (random() % 300);
  matrix::Builder builder;
  for (int row = 0; row < rows; ++row) {
    std::vector<int> chosen(random() % longest);
    const auto style = random() % 3;
    for (int& column : chosen) {
      column = static_cast<int>(random() % columns);
      if (style == 1) column = std::clamp(row - 9 + (column % 19), 0, columns - 1);
      if (style == 2) column = static_cast<int>(std::pow(column / static_cast<double>(columns), 6) * columns);
    }
    if (canonical) {
      std::ranges::sort(chosen);
      chosen.erase(std::ranges::unique(chosen).begin(), chosen.end());
    }
    for (const int column : chosen) builder.add(row, column, Value(1 + (random() % 99), random() % 99));
  }
  return builder.finish(rows, columns, isComplex);
}

TEST_F(Diagonal, MatchesTheDenseMatrix) {
  std::mt19937 random(8);
  for (int trial = 0; trial < 120; ++trial) {
    const Matrix sparse = randomSparse(random, trial % 3 != 0, trial % 2 == 0);
    const std::size_t length = std::min(sparse.rows, sparse.columns);
    const std::size_t count = length * (sparse.isComplex ? 2 : 1);
    const Block offsets = upload(sparse.rowOffsets);
    const Block columns = upload(sparse.columnIndices);
    const Block values = upload(sparse.values);
    const Block result = upload(std::vector<double>(count, NAN));
    extractDiagonal({sparse.rows, sparse.columns, sparse.rowOffsets.back(), offsets.data<int>(), columns.data<int>(),
                     values.data<double>(), sparse.isComplex, sparse.isCanonical()},
                    result.data<double>());

    const std::vector<double> diagonal = download(result, count);
    const std::vector<double> dense = sparse.columnMajor();
    for (std::size_t row = 0; row < length; ++row) {
      ASSERT_EQ(matrix::valueAt(diagonal, row, sparse.isComplex),
                matrix::valueAt(dense, row * (sparse.rows + 1), sparse.isComplex))
          << "trial " << trial << ", row " << row;
    }
  }
}

std::vector<double> lapackEigenvalues(const std::vector<double>& dense, int order, bool isComplex) {
  std::vector<Value> copy(order * order);
  for (std::size_t index = 0; index < copy.size(); ++index) copy[index] = matrix::valueAt(dense, index, isComplex);
  const int workLength = 3 * order;
  std::vector<Value> work(workLength);
  std::vector<double> realWork(workLength);
  std::vector<double> eigenvalues(order);
  int info = 0;
  zheev_("N", "L", &order, copy.data(), &order, eigenvalues.data(), work.data(), &workLength, realWork.data(), &info, 1,
         1);
  EXPECT_EQ(info, 0);
  return eigenvalues;
}

/// `entry` gives the lower triangle.
void expectSolved(int order, bool isComplex, const std::function<Value(int row, int column)>& entry) {
  SCOPED_TRACE("order " + std::to_string(order));
  matrix::Builder builder;
  for (int row = 0; row < order; ++row) {
    for (int column = 0; column <= row; ++column) {
      const Value value = entry(row, column);
      builder.add(row, column, row == column ? value.real() : value);
      if (row != column) builder.add(column, row, std::conj(value));
    }
  }
  const std::vector<double> dense = builder.finish(order, order, isComplex).columnMajor();
  const Block vectors = upload(dense);
  const Block values = upload(std::vector<double>(order, NAN));
  EigenSolver solver(order, isComplex);
  solver.launch(vectors.data<double>(), values.data<double>());
  solver.finish();

  const std::vector<double> eigenvalues = download(values, order);
  const std::vector<double> expected = lapackEigenvalues(dense, order, isComplex);
  const double largest = std::max(-expected.front(), expected.back());
  for (int index = 0; index < order; ++index) ASSERT_NEAR(eigenvalues[index], expected[index], 1e-12 * largest);
  const EigenErrors errors = errorsOf(dense, eigenvalues, download(vectors, dense.size()), isComplex);
  EXPECT_LT(errors.residual, 1e-12);
  EXPECT_LT(errors.orthogonality, 1e-12);
}

TEST_F(Eigenproblem, RandomMatricesOnBothSidesOfTheCrossover) {
  std::mt19937 random(9);
  std::uniform_real_distribution<double> uniform(-1, 1);
  const auto entry = [&](int, int) { return Value{uniform(random), uniform(random)}; };
  for (const int order : {1, 2, 3, 4, 5, 8, 15, 16, 31, 33, 46, 63, 64, 65}) expectSolved(order, false, entry);
  for (const int order : {1, 2, 9}) expectSolved(order, true, entry);
}

TEST_F(Eigenproblem, RepeatedEigenvalues) {
  for (const int order : {2, 7, 24, 66}) {
    expectSolved(order, false, [](int, int) { return 0; });
    expectSolved(order, false, [](int row, int column) { return row == column ? -3 : 0; });
    expectSolved(order, false, [](int, int) { return 1; });
    expectSolved(order, false, [&](int row, int column) { return row - column == 1 || row - column == order - 1; });
    expectSolved(order, false, [](int row, int column) { return (row == column ? 2 : 0) + std::cos(row - column); });
  }
}

TEST_F(Eigenproblem, ExtremeAndGradedScales) {
  for (const double scale : {1e-290, 1e290}) {
    expectSolved(9, false, [&](int row, int column) { return scale / (1 + row + column); });
  }
  expectSolved(12, false,
               [](int row, int column) { return std::pow(1e-9, row + column) * std::sin(1 + row * column); });
}

}  // namespace
}  // namespace memlane::kernels
