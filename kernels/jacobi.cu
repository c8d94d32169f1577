// SPDX-License-Identifier: MIT
// Two-sided Jacobi rotations in one block. Each round rotates all neighbouring pairs of indices at once, (0 1)(2 3)...
// and (1 2)(3 4)... in turn, and swaps each pair, so that any two indices meet within `size` rounds.
//
// The time goes into the chain from one round's angles to the next's, so the first warp does nothing else. Meanwhile
// the others rotate the matrix, a 2 x 2 tile to a thread, and the eigenvectors, which live in their registers.
#include <algorithm>

#include "core/buffers/cuda_error.h"
#include "kernels/jacobi.h"

namespace memlane::kernels {
namespace {

constexpr int kWarp = 32;
constexpr int kPitch = kLargestJacobiOrder + 1;
constexpr int kRowsPerWarp = 4;
constexpr int kMostSweeps = 100;
constexpr double kNegligible = 0x1p-51;  // off the diagonal of a matrix whose largest entry is between 1 and 2

constexpr int tileWarpsFor(int order) {
  const int pairs = (order + 1) / 2;
  return (pairs * (pairs + 1) / 2 + kWarp - 1) / kWarp;
}
constexpr int kMostThreads = kWarp * (1 + tileWarpsFor(kLargestJacobiOrder));

/// The eigenvectors fill the warps from the second on, and the tiles from the last back. Only in large matrices do they
/// overlap.
constexpr int threadsFor(int order) {
  return std::min(kWarp * (1 + (order + kRowsPerWarp - 1) / kRowsPerWarp + tileWarpsFor(order)), kMostThreads);
}

/// A rotation followed by a swap.
struct alignas(16) Turn {
  double cosine;
  double sine;

  __device__ void apply(double& x, double& y) const {
    const double first = sine * x + cosine * y;
    y = cosine * x - sine * y;
    x = first;
  }
};

/// A round reads the copy of its own parity and writes the other, so it needs only one barrier.
struct Workspace {
  double matrix[kLargestJacobiOrder * kPitch];
  Turn turns[2][kWarp];
  int ranks[kLargestJacobiOrder];
  int largestHighWord;
};

/// The two copies of the symmetric matrix are the two triangles of one array, whose spare column takes the second
/// diagonal. Even indices come before odd ones, so that a warp's tiles fall into different banks.
__device__ int slot(int row, int column, int copy) {
  const auto spread = [](int index) { return (index & 1) * kWarp + (index >> 1); };
  const int low = spread(min(row, column));
  const int high = spread(max(row, column));
  if (copy == 0) return low * kPitch + high;
  return high * kPitch + (row == column ? kLargestJacobiOrder : low);
}

/// Keeps `value` in a register. The compiler would otherwise work it out again in every round.
__device__ int pinned(int value) {
  asm("" : "+r"(value));
  return value;
}

struct Square {
  double at[2][2];
};

/// Where two pairs of indices cross in rounds of one parity. In odd rounds the last pair is the two ends, which sit
/// the round out.
class Tile {
 public:
  __device__ Tile(int rowPair, int columnPair, int parity, int size)
      : rowPair_(rowPair), columnPair_(columnPair), parity_(parity), idle_(2 * rowPair + parity + 1 == size) {
    const auto index = [&](int pair, int which) {
      return 2 * pair + parity + which == size ? 0 : 2 * pair + parity + which;
    };
    for (int i = 0; i < 2; ++i) {
      for (int j = 0; j < 2; ++j) {
        from_[i][j] = pinned(slot(index(rowPair, i), index(columnPair, j), parity));
        to_[i][j] = pinned(slot(index(rowPair, i), index(columnPair, j), 1 - parity));
      }
    }
  }

  __device__ Square rotated(const Workspace& work) const {
    Square square;
    for (int i = 0; i < 2; ++i) {
      for (int j = 0; j < 2; ++j) square.at[i][j] = work.matrix[from_[i][j]];
    }
    for (int j = 0; j < 2; ++j) work.turns[parity_][rowPair_].apply(square.at[0][j], square.at[1][j]);
    for (auto& row : square.at) work.turns[parity_][columnPair_].apply(row[0], row[1]);
    return square;
  }

  /// Returns whether the tile still holds something that is not negligible off the diagonal.
  __device__ bool advance(Workspace& work) const {
    Square square = rotated(work);
    const bool onDiagonal = rowPair_ == columnPair_;
    if (onDiagonal && !idle_) square.at[0][1] = square.at[1][0] = 0;
    bool unfinished = false;
    for (int i = 0; i < 2; ++i) {
      for (int j = 0; j < 2; ++j) {
        work.matrix[to_[i][j]] = square.at[i][j];
        unfinished |= (i != j || !onDiagonal) && fabs(square.at[i][j]) > kNegligible;
      }
    }
    return unfinished;
  }

 private:
  int rowPair_;
  int columnPair_;
  int parity_;
  bool idle_;
  int from_[2][2];
  int to_[2][2];
};

/// For numbers far from zero and infinity. The library's rsqrt, which handles those too, costs a fifth of a round.
__device__ double inverseRoot(double x) {
  double root;
  asm("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(root) : "d"(x));
  const double error = fma(-x * root, root, 1.0);
  return fma(fma(error, 0.375, 0.5), root * error, root);
}

/// The smaller of the rotations that clear the corner, from cos 2t and sin 2t with no division.
__device__ Turn turnFor(double first, double corner, double second) {
  const double gap = second - first;
  const double inverseRadius = inverseRoot(fma(gap, gap, 4 * corner * corner));
  const double cosineSquared = fma(0.5 * fabs(gap), inverseRadius, 0.5);
  const double inverseCosine = inverseRoot(cosineSquared);
  const Turn turn{cosineSquared * inverseCosine, (gap < 0 ? -corner : corner) * inverseRadius * inverseCosine};
  return fabs(corner) > kNegligible / 16 ? turn : Turn{1, 0};
}

/// Works out a turn of the next round without waiting for this one: its pair is made of the second index of one of
/// this round's pairs, and the first index of the following one.
class Lookahead {
 public:
  __device__ Lookahead(int before, int after, int parity, int size)
      : first_(before, before, parity, size),
        corner_(before, after, parity, size),
        second_(after, after, parity, size),
        idle_(parity == 0 && after == 0) {}

  __device__ Turn next(const Workspace& work) const {
    const Turn turn =
        turnFor(first_.rotated(work).at[1][1], corner_.rotated(work).at[1][0], second_.rotated(work).at[0][0]);
    return idle_ ? Turn{0, 1} : turn;
  }

 private:
  Tile first_;
  Tile corner_;
  Tile second_;
  bool idle_;
};

/// A thread's place: in all warps but the first, two neighbouring columns of a few rows.
struct Seat {
  int lane = threadIdx.x % kWarp;
  int firstRow = (static_cast<int>(threadIdx.x / kWarp) - 1) * kRowsPerWarp;
  double values[kRowsPerWarp][2];

  /// Calls visit(value, row, column) for those that are within `size`.
  template <class Visit>
  __device__ void forEach(int size, Visit visit) {
#pragma unroll
    for (int i = 0; i < 2 * kRowsPerWarp; ++i) {
      const int row = firstRow + i / 2;
      const int column = 2 * lane + i % 2;
      if (row >= 0 && row < size && column < size) visit(values[i / 2][i % 2], row, column);
    }
  }

  /// Rotates the columns, and trades one with the neighbouring lane to get the next round's pair.
  __device__ void advance(Turn turn, int parity, int neighbour) {
    for (auto& row : values) {
      double x = row[0];
      double y = row[1];
      turn.apply(x, y);
      const double received = __shfl_sync(~0U, parity == 0 ? x : y, neighbour);
      row[0] = parity == 0 ? y : received;
      row[1] = parity == 0 ? received : x;
    }
  }
};

__device__ double powerOfTwo(int exponent) { return __hiloint2double((exponent + 1023) << 20, 0); }

/// Reads the lower triangle, and scales it so that no square overflows or vanishes. Returns the exponent taken out.
/// An odd order gets one more index, whose eigenvalue sorts last.
__device__ int load(Workspace& work, const double* matrix, int order, int size) {
  Seat seat{};
  seat.forEach(
      order, [&](double& value, int row, int column) { value = matrix[min(row, column) * order + max(row, column)]; });
  if (threadIdx.x == 0) work.largestHighWord = 0;
  __syncthreads();
  int highWord = 0;
  for (const auto& row : seat.values)
    highWord = max(highWord, max(__double2hiint(fabs(row[0])), __double2hiint(fabs(row[1]))));
  if (highWord > 0) atomicMax(&work.largestHighWord, highWord);
  __syncthreads();
  const int exponent = min(max((work.largestHighWord >> 20) - 1023, -1022), 1022);
  seat.forEach(size, [&](double value, int row, int column) {
    if (row <= column) work.matrix[slot(row, column, 0)] = row == order ? 8.0 * size : value * powerOfTwo(-exponent);
  });
  __syncthreads();
  return exponent;
}

/// Returns false if the rounds ran out first. Leaves the eigenvalues on the diagonal of copy 0.
__device__ bool diagonalise(Workspace& work, Seat& vectors, int size) {
  const int pairs = size / 2;
  const int pair = min(vectors.lane, pairs - 1);
  const int neighbours[] = {pair + 1 == pairs ? 0 : pair + 1, (pair == 0 ? pairs : pair) - 1};
  const Lookahead lookaheads[] = {{pair, neighbours[0], 0, size}, {neighbours[1], pair, 1, size}};
  const bool findsTurns = threadIdx.x < kWarp;
  int rowPair = 0;
  int columnPair = blockDim.x - kWarp - (threadIdx.x - vectors.lane) + vectors.lane;
  while (rowPair < pairs && columnPair >= pairs) columnPair -= pairs - ++rowPair;
  const Tile tiles[] = {{rowPair, columnPair, 0, size}, {rowPair, columnPair, 1, size}};

  if (findsTurns) {
    const auto at = [&](int i, int j) { return work.matrix[slot(2 * pair + i, 2 * pair + j, 0)]; };
    work.turns[0][vectors.lane] = turnFor(at(0, 0), at(0, 1), at(1, 1));
  }
  __syncthreads();
  for (int round = 0; round < kMostSweeps * size; round += 2) {
    bool unfinished = false;
#pragma unroll
    for (int parity = 0; parity < 2; ++parity) {
      if (findsTurns) {
        work.turns[1 - parity][vectors.lane] = lookaheads[parity].next(work);
      } else {
        unfinished = rowPair < pairs && tiles[parity].advance(work);
        if (vectors.firstRow < size) vectors.advance(work.turns[parity][pair], parity, neighbours[parity]);
      }
      if (parity == 0) __syncthreads();
    }
    if (__syncthreads_or(unfinished) == 0) return true;
  }
  return false;
}

__device__ int rankOf(const Workspace& work, int index, int size) {
  const double value = work.matrix[slot(index, index, 0)];
  int rank = 0;
  for (int rival = 0; rival < size; ++rival) {
    const double other = work.matrix[slot(rival, rival, 0)];
    rank += other < value || (other == value && rival < index) ? 1 : 0;
  }
  return rank;
}

__global__ void __launch_bounds__(kMostThreads, 1) jacobi(int order, double* matrix, double* eigenvalues, int* info) {
  __shared__ Workspace work;
  const int size = order + order % 2;
  const int exponent = load(work, matrix, order, size);
  Seat vectors{};
  vectors.forEach(size, [](double& value, int row, int column) { value = row == column ? 1 : 0; });
  const bool converged = diagonalise(work, vectors, size);

  const int index = threadIdx.x;
  if (index == 0) *info = converged ? 0 : 1;
  if (index < size) {
    const int rank = work.ranks[index] = rankOf(work, index, size);
    if (rank < order) eigenvalues[rank] = work.matrix[slot(index, index, 0)] * powerOfTwo(exponent);
  }
  __syncthreads();
  vectors.forEach(size, [&](double value, int row, int column) {
    if (row < order && work.ranks[column] < order) matrix[work.ranks[column] * order + row] = value;
  });
}

}  // namespace

void launchJacobi(int order, double* matrix, double* eigenvalues, int* info) {
  jacobi<<<1, threadsFor(order)>>>(order, matrix, eigenvalues, info);
  buffers::check(cudaGetLastError(), "the launch of the Jacobi kernel");
}

}  // namespace memlane::kernels
