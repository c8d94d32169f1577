// SPDX-License-Identifier: MIT
#include <algorithm>

#include "core/buffers/cuda_error.h"
#include "kernels/diagonal.h"

namespace memlane::kernels {
namespace {

constexpr int kThreads = 256;
constexpr int kWarp = 32;
constexpr int kWindow = 8;   // column indices read at once: the sector that memory delivers anyway
constexpr int kGuesses = 4;  // before falling back on bisection, which no pattern can slow down

/// Entries [first, end) of a row, all of whose columns lie in [lowest, highest].
struct Candidates {
  int first;
  int end;
  int lowest;
  int highest;
};

/// Guesses how far the columns of `row` reach from those of the warp's first row. That is exact for a band, and near
/// enough for columns that are spread over the whole matrix; and 32 rows share the cost.
__device__ void guessReach(const DeviceCsr& matrix, int row, Candidates& candidates) {
  const int lead = row - row % kWarp;
  const int first = matrix.rowOffsets[lead];
  const int end = matrix.rowOffsets[lead + 1];
  if (first == end) return;
  candidates.lowest = matrix.columnIndices[first] + (row - lead);
  candidates.highest = matrix.columnIndices[end - 1] + (row - lead);
}

/// Where `column` would be if the candidates were evenly spread. Rough arithmetic costs only a further guess.
__device__ int interpolate(const Candidates& candidates, int column) {
  const float span = fmaxf(static_cast<float>(candidates.highest - candidates.lowest) + 1, 1);
  const float share = __saturatef(__fdividef(static_cast<float>(column - candidates.lowest) + 0.5F, span));
  const int count = candidates.end - candidates.first;
  return candidates.first + min(static_cast<int>(share * static_cast<float>(count)), count - 1);
}

__device__ void readWindow(const DeviceCsr& matrix, int start, int (&window)[kWindow]) {
  if (start <= matrix.entries - kWindow) {
#pragma unroll
    for (int i = 0; i < kWindow; i += 4) {
      const int4 four = __ldg(reinterpret_cast<const int4*>(matrix.columnIndices + start + i));
      window[i] = four.x, window[i + 1] = four.y, window[i + 2] = four.z, window[i + 3] = four.w;
    }
  } else {
#pragma unroll
    for (int i = 0; i < kWindow; ++i) window[i] = matrix.columnIndices[min(start + i, matrix.entries - 1)];
  }
}

/// The index of the diagonal entry of a row whose columns rise, or -1. The time goes into fetching scattered sectors,
/// so this interpolates, which takes one or two where bisection takes five to eight.
__device__ int findDiagonal(const DeviceCsr& matrix, int row) {
  Candidates candidates{matrix.rowOffsets[row], matrix.rowOffsets[row + 1], 0, matrix.columns - 1};
  guessReach(matrix, row, candidates);
  for (int probe = 0; candidates.first < candidates.end; ++probe) {
    const int middle = candidates.first + (candidates.end - candidates.first) / 2;
    const int start = (probe < kGuesses ? interpolate(candidates, row) : middle) & -kWindow;
    int window[kWindow];
    readWindow(matrix, start, window);
    int found = -1;
#pragma unroll
    for (int i = 0; i < kWindow; ++i) {
      const int entry = start + i;
      if (entry < candidates.first || entry >= candidates.end) continue;
      if (window[i] == row) found = entry;
      if (window[i] < row) candidates.first = entry + 1, candidates.lowest = window[i] + 1;
      if (window[i] > row) candidates.end = entry, candidates.highest = window[i] - 1;
    }
    if (found >= 0) return found;
  }
  return -1;
}

template <int Parts>
__global__ void searchRows(DeviceCsr matrix, int length, double* diagonal) {
  const int row = blockIdx.x * kThreads + threadIdx.x;
  if (row >= length) return;
  const long long entry = findDiagonal(matrix, row);
  for (int part = 0; part < Parts; ++part) {
    diagonal[static_cast<long long>(row) * Parts + part] = entry < 0 ? 0 : matrix.values[entry * Parts + part];
  }
}

/// `lanes` neighbouring threads share a row, so that their reads coalesce.
template <int Parts>
__global__ void scanRows(DeviceCsr matrix, int length, int lanes, double* diagonal) {
  const long long row = static_cast<long long>(blockIdx.x) * (kThreads / lanes) + threadIdx.x / lanes;
  const int lane = threadIdx.x % lanes;
  const int first = row < length ? matrix.rowOffsets[row] : 0;
  const int end = row < length ? matrix.rowOffsets[row + 1] : 0;
  double sums[Parts] = {};
  for (long long entry = static_cast<long long>(first) + lane; entry < end; entry += lanes) {
    if (matrix.columnIndices[entry] != row) continue;
    for (int part = 0; part < Parts; ++part) sums[part] += matrix.values[entry * Parts + part];
  }
  for (int part = 0; part < Parts; ++part) {
    for (int distance = lanes / 2; distance > 0; distance /= 2)
      sums[part] += __shfl_xor_sync(~0U, sums[part], distance);
    if (lane == 0 && row < length) diagonal[row * Parts + part] = sums[part];
  }
}

template <int Parts>
void launch(const DeviceCsr& matrix, int length, double* diagonal) {
  if (matrix.isCanonical) {
    searchRows<Parts><<<(length - 1) / kThreads + 1, kThreads>>>(matrix, length, diagonal);
    return;
  }
  int lanes = 1;
  while (lanes < kWarp && lanes * 8 < matrix.entries / matrix.rows) lanes *= 2;
  scanRows<Parts><<<(length - 1) / (kThreads / lanes) + 1, kThreads>>>(matrix, length, lanes, diagonal);
}

}  // namespace

void extractDiagonal(const DeviceCsr& matrix, double* diagonal) {
  const int length = std::min(matrix.rows, matrix.columns);
  if (length == 0) return;
  (matrix.isComplex ? launch<2> : launch<1>)(matrix, length, diagonal);
  buffers::check(cudaGetLastError(), "the launch of the diagonal kernel");
}

}  // namespace memlane::kernels
