// Correct kernels that between them use most of the language. See probes.h for how they are launched.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

#include <cuda/barrier>

namespace cg = cooperative_groups;
using Word = unsigned long long;

struct Operands {
  alignas(8) float a;
  alignas(8) float b;
  alignas(8) float c;
  Word n;
};

#define PROBE(name)                                                          \
  __device__ Word name##Of(const Operands& in, int id, Word* results);       \
  extern "C" __global__ void name(const Operands* operands, Word* results) { \
    const int id = blockIdx.x * blockDim.x + threadIdx.x;                    \
    const Word result = name##Of(operands[id], id, results);                 \
    results[id] = result;                                                    \
  }                                                                          \
  __device__ Word name##Of(const Operands& in, int id, Word* results)

__device__ Word mix(Word hash, Word value) { return hash * 1000003 + value; }
__device__ Word bits(float value) { return __float_as_uint(value); }

PROBE(productPlus) { return bits(in.a * in.b + in.c); }
PROBE(plusProduct) { return bits(in.c - in.a * in.b); }
PROBE(twoProducts) { return bits(in.a * in.b + in.c * in.c); }
PROBE(differenceOfProducts) { return bits(in.a * in.b - in.c * in.c); }
PROBE(threeProducts) { return bits(in.a * in.a + in.b * in.b + in.c * in.c); }
PROBE(doubleProduct) { return __double_as_longlong(in.a / 3.0 * in.b + in.c); }
PROBE(negatedProduct) { return bits(-(in.a * in.b) + in.c); }

PROBE(productUsedTwice) {
  const float product = in.a * in.b;
  return mix(bits(product + in.c), bits(product - in.a));
}

PROBE(productKept) {
  const float product = in.a * in.b;
  return mix(bits(product + in.c), bits(product));
}

PROBE(dotProduct) {
  float sum = 0;
  for (int i = 0; i < in.n % 9; ++i) sum += (in.a + i) * in.b;
  return bits(sum);
}

__device__ float3 scaled(float3 v, float s) { return {v.x * s, v.y * s, v.z * s}; }
__device__ float3 added(float3 v, float3 w) { return {v.x + w.x, v.y + w.y, v.z + w.z}; }

PROBE(productThroughCalls) {
  const float3 v = added(scaled({in.a, in.b, in.c}, in.b), {in.c, in.c, in.a});
  return mix(mix(bits(v.x), bits(v.y)), bits(v.z));
}

PROBE(exactMathLibrary) {
  Word hash = mix(bits(sinf(in.a)), bits(cosf(1e6F * in.b)));
  hash = mix(hash, bits(logf(fabsf(in.c))));
  hash = mix(hash, bits(fmodf(in.a, in.b) + roundf(in.c)));
  hash = mix(hash, __double_as_longlong(sin(1e12 * in.a)));
  return mix(hash, __double_as_longlong(exp(static_cast<double>(in.b))));
}

PROBE(halves) {
  const __half2 pair = __hfma2(__floats2half2_rn(in.a, in.b), __float2half2_rn(in.c), __float2half2_rn(1));
  const __nv_bfloat16 brain = __float2bfloat16(in.a) * __float2bfloat16(in.b);
  return mix(mix(bits(__low2float(pair)), bits(__high2float(__hmax2(pair, __lowhigh2highlow(pair))))), bits(brain));
}

PROBE(simdIntrinsics) {
  const unsigned x = in.n;
  const unsigned y = in.n >> 32;
  return mix(mix(mix(__vaddss4(x, y), __vabsdiffu4(x, y)), mix(__vsadu4(x, y), __vmaxs2(x, y))),
             mix(mix(__vcmpgtu4(x, y), __vavgs2(x, y)), mix(__vabs4(x), __vsubus2(x, y))));
}

PROBE(wideIntegers) {
  const __int128 product = static_cast<__int128>(in.n) * in.n - id;
  return static_cast<Word>(product >> 40) + static_cast<Word>(product / (id + 7));
}

PROBE(branchesAndLoops) {
  Word hash = 0;
  for (int i = 0; i < in.n % 13; ++i) {
    if ((in.n >> i) % 3 == 0) continue;
    switch ((id + i) % 7) {
      case 0: hash = mix(hash, 1); break;
      case 1: hash ^= in.n; [[fallthrough]];
      case 2: hash = mix(hash, i); break;
      case 3: goto done;
      case 4:
        do hash += 7;
        while (hash % 5 != 0);
        break;
      default: hash = ~hash;
    }
  }
done:
  return hash;
}

PROBE(jumpIntoLoop) {
  Word hash = id;
  int left = in.n % 6;
  if (id % 3 == 0) goto inside;
  while (left > 0) {
    hash = mix(hash, 3);
  inside:
    hash = mix(hash, --left);
  }
  return hash;
}

__device__ Word ackermann(Word m, Word n) {
  if (m == 0) return n + 1;
  return ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}

struct Mixed {
  char tag;
  short count;
  double weight;
};

__device__ __noinline__ Mixed nested(Mixed value, int depth, int* visits) {
  int own[2] = {depth, 0};
  ++*visits;
  if (depth > 0) value = nested(value, depth - 1, &own[1]);
  return {static_cast<char>(value.tag + own[1]), static_cast<short>(value.count - own[0]), value.weight + 0.5};
}

PROBE(recursion) {
  int visits = 0;
  const Mixed result = nested({'a', -2, in.a}, id % 4, &visits);
  return mix(mix(ackermann(id % 3, in.n % 3), result.tag + result.count + visits), __double_as_longlong(result.weight));
}

struct Shape {
  __device__ virtual ~Shape() {}
  __device__ virtual int area() const = 0;
};
struct Square : Shape {
  int side = threadIdx.x;
  __device__ int area() const override { return side * side; }
};
struct Point : Shape {
  __device__ int area() const override { return -1; }
};

__device__ int twice(int n) { return 2 * n; }
__device__ int negated(int n) { return -n; }
__device__ int (*operations[2])(int) = {twice, negated};

PROBE(indirectCalls) {
  const Shape* shape = in.n % 2 == 0 ? static_cast<Shape*>(new Square) : new Point;
  const int area = operations[id / 3 % 2](shape->area());
  delete shape;
  return area;
}

__constant__ short primes[6] = {2, 3, 5, 7, 11};
__device__ int table[4] = {10, 20, 30, 40};
__device__ int* lastInTable = table + 3;
__device__ const char* greeting = "hello";

PROBE(variables) { return primes[id % 6] + lastInTable[-(id % 4)] + greeting[id % 6]; }

PROBE(localArrays) {
  unsigned char digits[8];
  memcpy(digits, &in.n, sizeof digits);
  for (int i = 1; i < 8; ++i) {
    for (int j = i; j > 0 && digits[j - 1] > digits[j]; --j) {
      const unsigned char greater = digits[j - 1];
      digits[j - 1] = digits[j];
      digits[j] = greater;
    }
  }
  union {
    Word whole;
    unsigned short parts[4];
  } sorted;
  memcpy(&sorted, digits, sizeof digits);
  sorted.parts[1] ^= sorted.parts[3];
  return sorted.whole;
}

PROBE(sharedReduction) {
  extern __shared__ unsigned sums[];
  const unsigned t = threadIdx.x;
  sums[t] = in.n;
  __syncthreads();
  if (t < 64) sums[t] += sums[t + 64];
  __syncthreads();
  if (t < 32) {
    volatile unsigned* shared = sums;
    for (int step = 32; step > 0; step /= 2) {
      const unsigned sum = shared[t] + shared[t + step];
      __syncwarp();
      shared[t] = sum;
      __syncwarp();
    }
  }
  const int votes =
      __syncthreads_count(in.a > 0) + 1000 * __syncthreads_and(in.b < 3.99F) + 2000 * __syncthreads_or(id == 5);
  return mix(sums[0], votes);
}

PROBE(shufflesInBranches) {
  int value = id;
  if (id % 2 == 0) {
    value = __shfl_xor_sync(~0U, value * 3, 1);
  } else {
    value = __shfl_xor_sync(~0U, value * 5, 1) + 1;
  }
  const unsigned chosen = __ballot_sync(~0U, in.a > 0);
  if (in.a > 0) value += __reduce_add_sync(chosen, value);
  return mix(value, __shfl_up_sync(~0U, in.n, 2, 8));
}

PROBE(tiles) {
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  const auto alike =
      cg::labeled_partition(cg::tiled_partition<32>(cg::this_thread_block()), static_cast<int>(in.n % 3));
  const int value = in.n % 100;
  return mix(mix(cg::reduce(tile, value, cg::greater<int>()), cg::inclusive_scan(tile, value)),
             mix(cg::reduce(alike, value, cg::plus<int>()), alike.thread_rank()));
}

PROBE(tileOfTwoWarps) {
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  return mix(cg::reduce(tile, static_cast<int>(in.n % 100), cg::plus<int>()), tile.shfl(id, 40));
}

PROBE(gridBarrier) {
  const cg::grid_group grid = cg::this_grid();
  results[id] = in.n;
  grid.sync();
  const Word opposite = results[grid.size() - 1 - id];
  grid.sync();
  return opposite;
}

PROBE(spinLocks) {
  __shared__ int blockLock;
  __shared__ unsigned total;
  static __device__ int gridLock;
  if (threadIdx.x == 0) blockLock = total = 0;
  __syncthreads();
  while (atomicCAS(&blockLock, 0, 1) != 0) {
  }
  __threadfence_block();
  total += id;
  __threadfence_block();
  atomicExch(&blockLock, 0);
  if (id % 16 == 0) {
    while (atomicExch(&gridLock, 1) != 0) {
    }
    __threadfence();
    *static_cast<volatile Word*>(results) += id;
    __threadfence();
    atomicExch(&gridLock, 0);
  }
  cg::this_grid().sync();
  const Word sum = mix(*static_cast<volatile Word*>(results), total);
  cg::this_grid().sync();
  return sum;
}

PROBE(namedBarriers) {
  __shared__ Word handed[64];
  if (threadIdx.x < 64) {
    handed[threadIdx.x] = in.n;
    asm volatile("bar.arrive 1, 128;" ::: "memory");
    return 0;
  }
  asm volatile("bar.sync 1, 128;" ::: "memory");
  return handed[127 - threadIdx.x];
}

PROBE(asynchronousCopies) {
  __shared__ alignas(16) uint4 staged[128];
#pragma nv_diag_suppress static_var_with_dynamic_init
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  __syncthreads();
  __pipeline_memcpy_async(&staged[threadIdx.x], &in.c, 16, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  barrier.arrive_and_wait();
  const uint4 other = staged[(threadIdx.x + 40) % 128];
  return mix(mix(other.x, other.z), other.w);
}

PROBE(histogram) {
  __shared__ unsigned bins[16];
  __shared__ int greatest;
  if (threadIdx.x < 16) bins[threadIdx.x] = 0;
  greatest = 0;
  __syncthreads();
  atomicAdd(&bins[in.n % 16], 1);
  if (static_cast<int>(in.n % 1000) > greatest) atomicMax(&greatest, in.n % 1000);
  __syncthreads();
  return mix(bins[id % 16], greatest);
}

PROBE(earlyExits) {
  __shared__ Word kept[128];
  if (threadIdx.x >= 77) return 1;
  kept[threadIdx.x] = in.n;
  __syncthreads();
  return kept[76 - threadIdx.x];
}
