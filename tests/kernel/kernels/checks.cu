// Kernels with a mistake, and kernels that only look as if they had one. Tests find lines by the comments that end
// them.
#include <cassert>
#include <cstdint>
#include <cstdio>

#define KERNEL extern "C" __global__ void

__device__ int globalId() { return blockIdx.x * blockDim.x + threadIdx.x; }

// Bounds

KERNEL storeAt(int* values, long long offset) {
  values[offset + globalId()] = 7;  // storeAt
}

struct View {
  int* data;
  int width;
  __device__ int& operator()(int row, int column) const { return data[row * width + column]; }
};

KERNEL addThroughAccessor(int* values, int row) {
  const View view{values, 128};
  atomicAdd(&view(row, threadIdx.x), 1);  // addThroughAccessor
}

KERNEL walk(int* values, int count) {
  for (int* next = values; count-- > 0; ++next) *next = count;
}

KERNEL offsetInBytes(std::size_t offset, char* bytes) { bytes[offset] = 1; }
KERNEL leftNeighbours(const int* in, int* out) { out[threadIdx.x] = in[static_cast<int>(threadIdx.x) - 1]; }
KERNEL fromTheEnd(int* end) { end[-1 - static_cast<int>(threadIdx.x)] = 1; }
KERNEL eitherBlock(int* even, int* odd) { (threadIdx.x % 2 == 0 ? even : odd)[threadIdx.x] = 1; }
KERNEL throughDifference(int* a, int* b) { a[(b - a) + threadIdx.x] = 1; }
KERNEL throughTable(int** rows, int column) { rows[threadIdx.x][column] = 1; }

KERNEL throughIntegers(int* a, int* b, std::uintptr_t key) {
  const auto first = reinterpret_cast<std::uintptr_t>(a);
  const auto second = reinterpret_cast<std::uintptr_t>(b);
  *reinterpret_cast<int*>(first + (second - first)) = 1;
  *reinterpret_cast<int*>(first ^ key) = 2;
  *reinterpret_cast<int*>(first + (second & 12)) = 3;
  *reinterpret_cast<int*>((second + 17) & ~std::uintptr_t{15}) = 4;
  *reinterpret_cast<int*>(__shfl_xor_sync(~0U, threadIdx.x % 2 == 0 ? first : second, 1)) = 5;
}

KERNEL swapBuffers(int* from, int* to, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    to[threadIdx.x] = from[threadIdx.x] + 1;
    int* const last = to;
    to = from;
    from = last;
  }
}

__constant__ int weights[4] = {1, 2, 3, 4};
__device__ int counters[8];

KERNEL indexVariables(int* out, int constant, int global, int shared, int dynamic) {
  __shared__ volatile int first[6];
  __shared__ volatile int second[40];
  extern __shared__ volatile int sized[];
  second[0] = 0;
  counters[global] = weights[constant];
  first[shared] = 1;
  sized[dynamic] = 1;
  *out = second[0];
}

KERNEL indexLocalArray(int* out, int index) {
  int before[4] = {};
  int digits[3] = {};
  int after[4] = {};
  digits[index] = 1;
  *out = before[*out] + digits[*out] + after[*out];
}

KERNEL fillRows(char* rows, int pitch) { reinterpret_cast<int*>(rows + blockIdx.x * pitch)[threadIdx.x] = 1; }

KERNEL loadPair(const float* values, float* out) {
  const float2 pair = *reinterpret_cast<const float2*>(values);
  *out = pair.x + pair.y;
}

KERNEL storePair(float* values, float* out) { *reinterpret_cast<float2*>(values) = make_float2(*out, 2); }

KERNEL useHeap(int index, int frees) {
  volatile int* values = static_cast<int*>(malloc(3 * sizeof(int)));
  if (frees > 0) free(const_cast<int*>(values));
  if (frees > 1) free(const_cast<int*>(values));
  values[index] = 1;
}

// Bytes that were never written

KERNEL doubleValues(const int* in, int* out) {
  out[globalId()] = 2 * in[globalId()];  // doubleValues
}

KERNEL sumTwo(const int* a, const int* b, int* out) { out[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x]; }
KERNEL count(int* total) { atomicAdd(total, 1); }

KERNEL branchOn(const int* in, int* out) {
  if (in[threadIdx.x] > 3) out[threadIdx.x] = 1;
}

struct Padded {
  char tag;
  double value;
};

__device__ __noinline__ Padded passOn(Padded item, int depth) { return depth == 0 ? item : passOn(item, depth - 1); }

KERNEL copyAbout(const int* in, int* out) {
  __shared__ int staged[64];
  staged[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = __shfl_xor_sync(~0U, staged[63 - threadIdx.x], 1);
}

KERNEL fillPadded(Padded* items) {
  items[threadIdx.x].tag = 'a';
  items[threadIdx.x].value = 1;
}

KERNEL usePadded(const Padded* items, Padded* copies, double* out) {
  copies[threadIdx.x] = items[threadIdx.x];
  const Padded item = passOn(copies[threadIdx.x], 2);
  out[threadIdx.x] = item.tag + item.value;
}

KERNEL discard(const int* in, int* out, int valid) {
  const int value = in[threadIdx.x];
  const int square = value * value;
  out[threadIdx.x] = threadIdx.x < valid ? square : 0;
}

KERNEL setBitFields(unsigned* words) {
  struct Flags {
    unsigned low : 3;
    unsigned high : 5;
  };
  Flags& flags = reinterpret_cast<Flags*>(words)[threadIdx.x];
  flags.low = threadIdx.x;
  flags.high = 31;
}

KERNEL reduceFirst(const int* in, int* out, int valid) {
  __shared__ int sums[64];
  if (threadIdx.x < valid) sums[threadIdx.x] = in[threadIdx.x];
  for (int step = 32; step > 0; step /= 2) {
    __syncthreads();
    if (threadIdx.x < step) sums[threadIdx.x] += sums[threadIdx.x + step];  // reduceFirst
  }
  if (threadIdx.x == 0) *out = sums[0];
}

// Races

KERNEL reverse(int* values, int wait) {
  __shared__ int staged[64];
  staged[threadIdx.x] = values[threadIdx.x];  // reverse writes
  if (wait != 0) __syncthreads();
  values[threadIdx.x] = staged[63 - threadIdx.x];  // reverse reads
}

KERNEL reuseTile(int* values, int rounds) {
  __shared__ int tile[64];
  for (int round = 0; round < rounds; ++round) {
    tile[threadIdx.x] = round + 1;
    __syncthreads();
    values[threadIdx.x] += tile[63 - threadIdx.x];
  }
}

KERNEL publish(int* out, int step) {
  __shared__ int slot;
  slot = 5 + step * threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = slot;
}

KERNEL neighbouringBytes(int* out) {
  __shared__ char bytes[66];
  bytes[threadIdx.x + 2] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = bytes[65 - threadIdx.x];
}

KERNEL loadHaloTwice(const int* in, int* out) {
  __shared__ int staged[66];
  staged[threadIdx.x] = in[threadIdx.x];
  staged[threadIdx.x + 2] = in[threadIdx.x + 2];
  __syncthreads();
  out[threadIdx.x] = staged[threadIdx.x + 1];
}

KERNEL countWithoutAtomics(int* out, int bins) {
  __shared__ int counts[32];
  counts[threadIdx.x] = 0;
  __syncthreads();
  ++counts[(31 - threadIdx.x) % bins];
  __syncthreads();
  out[threadIdx.x] = counts[threadIdx.x];
}

KERNEL readTotalEarly(int* out) {
  __shared__ int total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  atomicAdd(&total, 1);
  out[threadIdx.x] = total;
}

KERNEL reduceInWarp(const int* in, int* out) {
  __shared__ int sums[64];
  sums[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  if (threadIdx.x < 32) {
    volatile int* shared = sums;
    for (int step = 32; step > 0; step /= 2) shared[threadIdx.x] += shared[threadIdx.x + step];
  }
  if (threadIdx.x == 0) *out = sums[0];
}

KERNEL unrolled(const int* in, int* out, int last) {
  __shared__ int staged[64];
  int sum = 0;
#pragma unroll
  for (int round = 0; round < 36; ++round) {
    staged[threadIdx.x] = in[round < 35 ? round % 20 : last] + threadIdx.x;
    __syncthreads();
    sum += staged[63 - threadIdx.x];
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}

// Ways to end

KERNEL insist(int limit) { assert(globalId() < limit); }
KERNEL trapAlways() { __trap(); }
KERNEL callPointer(void (*function)()) { function(); }

__device__ int descend(int depth) { return depth == 0 ? 0 : 3 * (descend(depth - 1) ^ depth); }
KERNEL recurse(int* out, int depth) { *out = descend(depth); }

KERNEL sumOnStack(int* out) {
  const int count = threadIdx.x;
  int* values = static_cast<int*>(alloca(count * sizeof(int)));
  for (int i = 0; i < count; ++i) values[i] = descend(1);
  for (int i = 0; i < count; ++i) out[count] += values[i];
}

KERNEL spin(volatile int* flag) {
  while (*flag == 0) continue;  // spin
}

KERNEL waitForLastBlock(volatile int* flag) {
  if (blockIdx.x == gridDim.x - 1) *flag = 1;
  while (*flag == 0) continue;
}

KERNEL print() { printf("%d:%-3d|%5.2f|%s|%c|%lld|%%\n", blockIdx.x, threadIdx.x, 1.5F, "text", 'x', -(1LL << 40)); }

KERNEL storeEvery(char* bytes, int step) { bytes[globalId() * step] = 1; }

KERNEL mixedFaults(int* values, int fatalBlock) {
  values[globalId() * 7 % 150] = 1;
  if (blockIdx.x % 1000 == 0 && threadIdx.x == 0) printf("%d\n", blockIdx.x);
  if (blockIdx.x >= fatalBlock) values[1LL << 40] = 1;
}
