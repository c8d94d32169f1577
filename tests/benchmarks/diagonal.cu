// The diagonal kernel beside the two that a user would write, on banded and on random rows with sorted columns.
#include "kernels/diagonal.h"

#include "core/buffers/block.h"
#include "tests/benchmarks/gpu_timing.h"

namespace memlane::benchmarks {
namespace {

using buffers::Block;
using buffers::Memory;
using kernels::DeviceCsr;

constexpr int kThreads = 256;

/// Sums of exponential gaps are distributed as a sorted uniform sample is.
__device__ float gap(unsigned long long seed) {
  for (int round = 0; round < 3; ++round) seed = (seed ^ (seed >> 31)) * 0x9e3779b97f4a7c15ULL + 1;
  return -logf((static_cast<float>(seed >> 41) + 0.5F) / (1 << 23));
}

/// Every row holds its diagonal entry, whose value is the row's number plus one.
__global__ void generate(int order, int length, bool banded, int* offsets, int* columns, double* values) {
  const int row = blockIdx.x * kThreads + threadIdx.x;
  if (row >= order) return;
  const int first = row * length;
  offsets[row] = first;
  if (row == order - 1) offsets[order] = first + length;
  double total = 0;
  for (int k = 0; k <= length; ++k) total += gap(first + row + k);
  double sum = 0;
  bool placed = false;
  for (int k = 0; k < length; ++k) {
    sum += gap(first + row + k);
    int column =
        k + (banded ? min(max(row - length / 2, 0), order - length) : static_cast<int>(sum / total * (order - length)));
    if (!placed && (column >= row || k == length - 1)) column = row, placed = true;
    columns[first + k] = column;
    values[first + k] = column == row ? row + 1 : -1;
  }
}

__global__ void linearScan(DeviceCsr matrix, double* diagonal) {
  const int row = blockIdx.x * kThreads + threadIdx.x;
  if (row >= matrix.rows) return;
  const int end = matrix.rowOffsets[row + 1];
  int entry = matrix.rowOffsets[row];
  while (entry < end && matrix.columnIndices[entry] != row) ++entry;
  diagonal[row] = entry < end ? matrix.values[entry] : 0;
}

__global__ void bisection(DeviceCsr matrix, double* diagonal) {
  const int row = blockIdx.x * kThreads + threadIdx.x;
  if (row >= matrix.rows) return;
  const int end = matrix.rowOffsets[row + 1];
  int low = matrix.rowOffsets[row];
  for (int high = end; low < high;) {
    const int middle = low + (high - low) / 2;
    if (matrix.columnIndices[middle] < row) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  diagonal[row] = low < end && matrix.columnIndices[low] == row ? matrix.values[low] : 0;
}

void requireRowNumbers(const double* diagonal, int order) {
  std::vector<double> values(order);
  buffers::check(cudaMemcpy(values.data(), diagonal, order * sizeof(double), cudaMemcpyDeviceToHost), "cudaMemcpy");
  for (int row = 0; row < order; ++row) {
    if (values[row] != row + 1) throw std::logic_error("the diagonal is wrong in row " + std::to_string(row));
  }
}

void measure(int order, int length, bool banded) {
  const int entries = order * length;
  const Block offsets(Memory::Device, (order + 1) * sizeof(int));
  const Block columns(Memory::Device, entries * sizeof(int));
  const Block values(Memory::Device, entries * sizeof(double));
  const Block result(Memory::Device, order * sizeof(double));
  const int blocks = (order + kThreads - 1) / kThreads;
  generate<<<blocks, kThreads>>>(order, length, banded, offsets.data<int>(), columns.data<int>(),
                                 values.data<double>());
  const DeviceCsr matrix{order, order, entries, offsets.data<int>(), columns.data<int>(), values.data<double>(),
                         false, true};
  auto* diagonal = result.data<double>();
  buffers::check(cudaMemset(diagonal, 0, order * sizeof(double)), "cudaMemset");
  kernels::extractDiagonal(matrix, diagonal);
  requireRowNumbers(diagonal, order);

  const auto times = race(31, {[&] { linearScan<<<blocks, kThreads>>>(matrix, diagonal); },
                               [&] { bisection<<<blocks, kThreads>>>(matrix, diagonal); },
                               [&] { kernels::extractDiagonal(matrix, diagonal); }});
  std::printf("%s %8d x %4d: scan %6.1f us, bisection %6.1f us, memlane %6.1f us, %.2fx\n",
              banded ? "banded" : "random", order, length, times[0], times[1], times[2],
              std::min(times[0], times[1]) / times[2]);
}

}  // namespace
}  // namespace memlane::benchmarks

int main() {
  if (!memlane::benchmarks::announceGpu()) return 0;
  for (const bool banded : {true, false}) {
    for (const auto& [order, length] :
         {std::pair{8 << 20, 7}, {2 << 20, 27}, {1 << 19, 256}, {1 << 16, 2048}, {700001, 1000}}) {
      memlane::benchmarks::measure(order, length, banded);
    }
  }
}
