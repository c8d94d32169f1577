// Correct kernels that the checks must neither disturb nor blame. Each line of output is compared with a run without
// memlane.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda_fp16.h>
#include <cuda_pipeline.h>

#include <cstdio>
#include <cub/block/block_scan.cuh>
#include <thread>
#include <vector>

namespace cg = cooperative_groups;
constexpr int kCount = 1 << 18;

__device__ int id() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void fill(float* out) { out[id()] = (id() * 2654435761U >> 8) / 1048576.0F - 7; }

__global__ void roundings(const float* in, float* out) {
  const float a = in[id()], product = a * in[id() ^ 1];
  const float b = in[id() ^ 2];
  out[id()] = (product + b) / (1.5F + a * a) + sinf(a * 1000) * b - powf(fabsf(b), 0.3F) + float(exp(double(a) / 9) * b);
}

__device__ __noinline__ float through(const float* anywhere, int index) { return anywhere[index]; }

__global__ void genericPointers(const float* in, float* out) {
  __shared__ float tile[256];
  float local[4] = {1, 2, 3, 4};
  tile[threadIdx.x] = in[id()];
  __syncthreads();
  out[id()] = through(tile, 255 - threadIdx.x) + through(in, id()) + through(local, id() % 4);
}

__global__ void doubleBuffered(const float* in, float* out) {
  __shared__ float even[256], odd[256];
  float *from = even, *to = odd;
  from[threadIdx.x] = in[id()];
  for (int step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    to[threadIdx.x] = from[threadIdx.x] + (threadIdx.x >= step ? from[threadIdx.x - step] : 0);
    float* const last = to;
    to = from;
    from = last;
  }
  out[id()] = from[threadIdx.x];
}

__global__ void warpInStep(const float* in, float* out) {
  extern __shared__ float sums[];
  sums[threadIdx.x] = in[id()];
  for (int step = 128; step > 32; step /= 2) {
    __syncthreads();
    if (threadIdx.x < step) sums[threadIdx.x] += sums[threadIdx.x + step];
  }
  __syncthreads();
  volatile float* own = sums + threadIdx.x;
  for (int step = 32; threadIdx.x < 32 && step > 0; step /= 2) *own += own[step];
  __syncthreads();
  out[id()] = sums[0];
}

__global__ void sameValueFromAll(const float* in, float* out) {
  __shared__ bool found;
  __shared__ float first;
  found = false;
  first = in[blockIdx.x];
  const float seen = first;
  __syncthreads();
  if (in[id()] > 0) found = true;
  __syncthreads();
  out[id()] = seen + found;
}

__global__ void histogram(const float* in, float* out) {
  __shared__ unsigned bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[int(in[id()] * 16) & 255], 1);
  __syncthreads();
  out[id()] = bins[threadIdx.x];
}

__global__ void vectorsAndHalves(const float* in, float* out) {
  __shared__ float4 staged[256];
  __shared__ __half halves[256];
  __shared__ double wide[256];
  staged[threadIdx.x] = reinterpret_cast<const float4*>(in)[id() / 4];
  halves[threadIdx.x] = in[id()];
  wide[threadIdx.x] = in[id()];
  __syncthreads();
  const float4 v = staged[threadIdx.x ^ 37];
  out[id()] = v.x + v.y * v.z - v.w + float(halves[threadIdx.x ^ 99] * halves[3]) + wide[threadIdx.x ^ 200];
}

__global__ void libraries(const float* in, float* out) {
  using Scan = cub::BlockScan<int, 256>;
  __shared__ Scan::TempStorage storage;
  int value = in[id()];
  Scan(storage).ExclusiveSum(value, value);
  out[id()] = cg::reduce(cg::tiled_partition<32>(cg::this_thread_block()), value, cg::plus<int>());
}

__global__ void copiedAsynchronously(const float* in, float* out) {
  __shared__ float tile[256];
  __pipeline_memcpy_async(&tile[threadIdx.x], &in[id()], sizeof(float));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  out[id()] = tile[255 - threadIdx.x];
}

__global__ void largeShared(const float* in, float* out) {
  __shared__ float tile[12288];
  for (int i = threadIdx.x; i < 12288; i += 256) tile[i] = in[(id() + i) % kCount];
  __syncthreads();
  out[id()] = tile[threadIdx.x * 47];
}

__global__ void withHeap(const float* in, float* out) {
  float* own = static_cast<float*>(id() % 64 == 0 ? malloc(8) : nullptr);
  if (own != nullptr) own[1] = in[id()];
  out[id()] = own != nullptr ? through(own, 1) : 0;
  free(own);
}

__device__ float scale = 3;
__managed__ float shift = 5;
__constant__ float weights[2] = {0.5F, 2};
__global__ void variables(const float* in, float* out) { out[id()] = in[id()] * scale * weights[id() % 2] + shift + "ab"[id() % 2]; }

__global__ void wholeGrid(const float* in, float* out) {
  const cg::grid_group grid = cg::this_grid();
  for (int i = id(); i < kCount; i += grid.size()) out[i] = in[i];
  grid.sync();
  if (id() == 0) out[0] = out[kCount - 1];
}

/// As many blocks as fit at once wait for each other.
__global__ void handMadeBarrier(volatile unsigned* arrived) {
  if (threadIdx.x == 0) atomicAdd(const_cast<unsigned*>(arrived), 1);
  while (*arrived < gridDim.x) continue;
}

float* allocate() {
  float* block = nullptr;
  cudaMalloc(&block, kCount * sizeof(float));
  return block;
}

void show(const char* name, float* out) {
  std::vector<unsigned> bits(kCount);
  const cudaError_t status = cudaMemcpy(bits.data(), out, kCount * sizeof(float), cudaMemcpyDeviceToHost);
  unsigned hash = 0;
  for (const unsigned word : bits) hash = hash * 31 + word;
  std::printf("%s %08x %d\n", name, hash, status);
  cudaFree(out);
}

int residentBlocks(const void* kernel) {
  int each = 0, multiprocessors = 0;
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&each, kernel, 256, 0);
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  return each * multiprocessors;
}

void onStreamsOfThreads(const float* in) {
  float* results[4];
  std::vector<std::thread> threads;
  for (float*& result : results) {
    threads.emplace_back([in, &result] {
      result = allocate();
      for (int round = 0; round < 100; ++round) {
        float* passing = nullptr;
        cudaMallocAsync(&passing, kCount * sizeof(float), cudaStreamPerThread);
        cudaMemcpyAsync(passing, in, kCount * 2, cudaMemcpyDeviceToDevice, cudaStreamPerThread);
        fill<<<kCount / 512, 256, 0, cudaStreamPerThread>>>(passing + kCount / 2);
        roundings<<<kCount / 256, 256, 0, cudaStreamPerThread>>>(passing, result);
        cudaFreeAsync(passing, cudaStreamPerThread);
      }
      cudaStreamSynchronize(cudaStreamPerThread);
    });
  }
  for (std::thread& thread : threads) thread.join();
  for (float* result : results) show("threads", result);
}

#define RUN(kernel)                              \
  out = allocate();                              \
  kernel<<<kCount / 256, 256, 1024>>>(in, out); \
  show(#kernel, out)

int main() {
  for (int life = 0; life < 2; ++life) {
    float *in = allocate(), *out = nullptr;
    fill<<<kCount / 256, 256>>>(in);
    RUN(roundings);
    RUN(genericPointers);
    RUN(doubleBuffered);
    RUN(warpInStep);
    RUN(sameValueFromAll);
    RUN(histogram);
    RUN(vectorsAndHalves);
    RUN(libraries);
    RUN(copiedAsynchronously);
    RUN(withHeap);
    if (life == 0) {
      RUN(variables);
    }
    out = allocate();
    largeShared<<<kCount / 256, 256>>>(in, out);
    show("largeShared", out);
    for (const int blocks : {8, residentBlocks(reinterpret_cast<void*>(wholeGrid))}) {
      out = allocate();
      void* arguments[] = {&in, &out};
      cudaLaunchCooperativeKernel(reinterpret_cast<void*>(wholeGrid), blocks, 256, arguments);
      show("wholeGrid", out);
    }
    out = allocate();
    cudaMemset(out, 0, kCount * sizeof(float));
    handMadeBarrier<<<residentBlocks(reinterpret_cast<void*>(handMadeBarrier)), 256>>>(reinterpret_cast<unsigned*>(out));
    show("handMadeBarrier", out);
    onStreamsOfThreads(in);
    cudaFree(in);
    cudaDeviceReset();
  }
}
