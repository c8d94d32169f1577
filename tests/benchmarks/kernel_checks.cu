// Correct kernels for timing checks inside kernels: `kernel_checks NAME` prints a checksum, and the seconds that the
// launches took.
#include <chrono>
#include <cstdio>
#include <numeric>
#include <random>
#include <string>
#include <vector>

namespace {

constexpr int kTile = 1024;

__global__ void diffuse(const float* in, float* out, int side) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x;
  const int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= side || y >= side) return;
  const int at = y * side + x;
  const bool isEdge = x == 0 || y == 0 || x == side - 1 || y == side - 1;
  out[at] = isEdge ? in[at] : 0.2F * (in[at] + in[at - 1] + in[at + 1] + in[at - side] + in[at + side]);
}

__device__ void order(unsigned& a, unsigned& b, bool ascending) {
  const unsigned first = a;
  const unsigned second = b;
  if ((first > second) != ascending) return;
  a = second;
  b = first;
}

/// A bitonic sort's step between keys that lie far apart.
__global__ void mergeFar(unsigned* keys, int length, int distance) {
  const int pair = blockIdx.x * blockDim.x + threadIdx.x;
  const int low = 2 * pair - (pair & (distance - 1));
  order(keys[low], keys[low + distance], (low & length) == 0);
}

/// Its steps within a tile.
__global__ void mergeNear(unsigned* keys, int length) {
  __shared__ unsigned tile[kTile];
  const int first = blockIdx.x * kTile;
  for (int i = threadIdx.x; i < kTile; i += blockDim.x) tile[i] = keys[first + i];
  for (int distance = min(length, kTile) / 2; distance > 0; distance /= 2) {
    __syncthreads();
    const int low = 2 * threadIdx.x - (threadIdx.x & (distance - 1));
    order(tile[low], tile[low + distance], ((first + low) & length) == 0);
  }
  __syncthreads();
  for (int i = threadIdx.x; i < kTile; i += blockDim.x) keys[first + i] = tile[i];
}

__global__ void multiply(const int* starts, const int* columns, const float* values, const float* x, float* y,
                         int rows) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows) return;
  float sum = 0;
  for (int entry = starts[row]; entry < starts[row + 1]; ++entry) sum += values[entry] * x[columns[entry]];
  y[row] = sum;
}

/// Each thread walks up a column of a cube, with the plane that it is in staged in shared memory.
__global__ void relaxCube(const double* in, double* out, int side) {
  __shared__ double plane[18][18];
  const int x = blockIdx.x * 16 + threadIdx.x + 1;
  const int y = blockIdx.y * 16 + threadIdx.y + 1;
  const int column = threadIdx.x + 1;
  const int row = threadIdx.y + 1;
  for (int z = 1; z < side - 1; ++z) {
    const int at = (z * side + y) * side + x;
    plane[row][column] = in[at];
    if (column == 1) plane[row][0] = in[at - 1];
    if (column == 16) plane[row][17] = in[at + 1];
    if (row == 1) plane[0][column] = in[at - side];
    if (row == 16) plane[17][column] = in[at + side];
    __syncthreads();
    out[at] = (plane[row][column - 1] + plane[row][column + 1] + plane[row - 1][column] + plane[row + 1][column] +
               in[at - side * side] + in[at + side * side]) /
              6;
    __syncthreads();
  }
}

/// Merges sorted runs in pairs: each key finds its rank in the other run.
__global__ void mergeRuns(const unsigned* in, unsigned* out, int run) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  const bool isSecond = (index & run) != 0;
  const unsigned* other = in + ((index & -run) ^ run);
  const unsigned key = in[index];
  int rank = 0;
  for (int end = run; rank < end;) {
    const int middle = (rank + end) / 2;
    if (other[middle] < key || (isSecond && other[middle] == key)) {
      rank = middle + 1;
    } else {
      end = middle;
    }
  }
  out[(index & (-2 * run)) + (index & (run - 1)) + rank] = key;
}

/// A warp takes a row of a sparse matrix, and a lane a column of a dense one.
__global__ void multiplyDense(const int* starts, const int* columns, const float* values, const float* x, float* y) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int entry = starts[row]; entry < starts[row + 1]; ++entry)
    sum += values[entry] * x[columns[entry] * 32 + threadIdx.x];
  y[row * 32 + threadIdx.x] = sum;
}

template <class T>
T* allocate(std::size_t count) {
  T* block = nullptr;
  cudaMalloc(&block, count * sizeof(T));
  return block;
}

template <class T>
T* upload(const std::vector<T>& values) {
  T* block = allocate<T>(values.size());
  cudaMemcpy(block, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return block;
}

template <class T, class Launches>
void time(const T* result, std::size_t count, Launches launches) {
  cudaDeviceSynchronize();
  const auto start = std::chrono::steady_clock::now();
  launches();
  cudaDeviceSynchronize();
  const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
  std::vector<T> values(count);
  cudaMemcpy(values.data(), result, count * sizeof(T), cudaMemcpyDeviceToHost);
  const double checksum =
      std::accumulate(values.begin(), values.end(), 0.0, [](double sum, T value) { return sum * 0.999999 + value; });
  std::printf("value %.17g, kernels %.4f s\n", checksum, seconds.count());
}

template <class T>
std::vector<T> randomValues(std::size_t count, unsigned limit) {
  std::minstd_rand random(count);
  std::vector<T> values(count);
  for (T& value : values) value = random() % limit;
  return values;
}

void stencil() {
  constexpr int kSide = 4096;
  float* a = upload(randomValues<float>(kSide * kSide, 100));
  float* b = allocate<float>(kSide * kSide);
  time(a, kSide * kSide, [&] {
    for (int step = 0; step < 100; ++step, std::swap(a, b))
      diffuse<<<dim3(kSide / 32, kSide / 8), dim3(32, 8)>>>(a, b, kSide);
  });
}

void sort() {
  constexpr int kCount = 1 << 24;
  unsigned* keys = upload(randomValues<unsigned>(kCount, 1U << 30U));
  time(keys, kCount, [&] {
    for (int length = 2; length <= kCount; length *= 2) {
      for (int distance = length / 2; distance >= kTile; distance /= 2)
        mergeFar<<<kCount / 512, 256>>>(keys, length, distance);
      mergeNear<<<kCount / kTile, kTile / 2>>>(keys, length);
    }
  });
}

void sparse() {
  constexpr int kRows = 1 << 20;
  std::vector<int> starts = randomValues<int>(kRows + 1, 32);
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0);
  const int* columns = upload(randomValues<int>(starts.back(), kRows));
  const float* values = upload(randomValues<float>(starts.back(), 10));
  const int* rowStarts = upload(starts);
  const float* x = upload(randomValues<float>(kRows, 10));
  float* y = allocate<float>(kRows);
  time(y, kRows, [&] {
    for (int round = 0; round < 50; ++round) multiply<<<kRows / 256, 256>>>(rowStarts, columns, values, x, y, kRows);
  });
}

void cubeStencil() {
  constexpr int kSide = 322;
  const std::vector<double> start = randomValues<double>(kSide * kSide * kSide, 100);
  double* a = upload(start);
  double* b = upload(start);
  time(a, start.size(), [&] {
    for (int step = 0; step < 50; ++step, std::swap(a, b))
      relaxCube<<<dim3(kSide / 16, kSide / 16), dim3(16, 16)>>>(a, b, kSide);
  });
}

void mergeSort() {
  constexpr int kCount = 1 << 24;
  unsigned* a = upload(randomValues<unsigned>(kCount, 1U << 30U));
  auto* b = allocate<unsigned>(kCount);
  time(a, kCount, [&] {
    for (int run = 1; run < kCount; run *= 2, std::swap(a, b)) mergeRuns<<<kCount / 256, 256>>>(a, b, run);
  });
}

void sparseByDense() {
  constexpr int kRows = 1 << 18;
  std::vector<int> starts = randomValues<int>(kRows + 1, 24);
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0);
  const int* columns = upload(randomValues<int>(starts.back(), kRows));
  const float* values = upload(randomValues<float>(starts.back(), 10));
  const int* rowStarts = upload(starts);
  const float* x = upload(randomValues<float>(kRows * 32, 10));
  auto* y = allocate<float>(kRows * 32);
  time(y, kRows * 32, [&] {
    for (int round = 0; round < 50; ++round)
      multiplyDense<<<kRows / 8, dim3(32, 8)>>>(rowStarts, columns, values, x, y);
  });
}

}  // namespace

int main(int count, char** words) {
  const std::string name = count > 1 ? words[1] : "";
  if (name == "stencil") stencil();
  if (name == "sort") sort();
  if (name == "sparse") sparse();
  if (name == "cube-stencil") cubeStencil();
  if (name == "merge-sort") mergeSort();
  if (name == "sparse-by-dense") sparseByDense();
  cudaDeviceReset();
}
