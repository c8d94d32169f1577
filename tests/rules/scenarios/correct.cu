// Correct programs that look like mistakes.
#include <map>

#include "scenario.cuh"

__global__ void fill(float* data, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) data[i] = i;
}

SCENARIO(fourEqualPieces) {
  const int n = 64;
  float host[n] = {}, *d;
  cudaMalloc(&d, n * sizeof(float));
  const size_t piece = n * sizeof(float) / 4;
  for (int k = 0; k < 4; ++k) cudaMemcpy((char*)d + k * piece, (char*)host + k * piece, piece, cudaMemcpyHostToDevice);
  cudaFree(d);
}

void preview(float* host, const float* device, size_t bytes) { cudaMemcpy(host, device, bytes, cudaMemcpyDeviceToHost); }
SCENARIO(firstQuarterOnly) {
  float host[40], *d;
  cudaMalloc(&d, 40 * sizeof(float));
  fill<<<1, 32>>>(d, 40);
  cudaMemcpy(host, d, 10 * sizeof(float), cudaMemcpyDeviceToHost);
  preview(host, d, 10 * sizeof(float));
  printf("%g\n", host[9]);
  cudaFree(d);
}

SCENARIO(bitsOnPurpose) {
  float* d;
  cudaMalloc(&d, 8 * sizeof(float));
  fill<<<1, 8>>>(d, 8);
  unsigned bits[8];
  unsigned char bytes[32];
  int order[8];
  float2 pairs[4];
  cudaMemcpy(bits, d, sizeof bits, cudaMemcpyDeviceToHost);
  cudaMemcpy(bytes, d, sizeof bytes, cudaMemcpyDeviceToHost);
  cudaMemcpy(order, reinterpret_cast<int*>(d), sizeof order, cudaMemcpyDeviceToHost);
  cudaMemcpy(pairs, d, sizeof pairs, cudaMemcpyDeviceToHost);
  cudaFree(d);
}

SCENARIO(cropsColumnsAndDiagonals) {
  float whole[8][16] = {}, corner[2][4], column[8], diagonal[8], everyOther[4][16], *d;
  size_t pitch;
  cudaMallocPitch(&d, &pitch, sizeof whole[0], 8);
  cudaMemcpy2D(d, pitch, whole, sizeof whole[0], sizeof whole[0], 8, cudaMemcpyHostToDevice);
  cudaMemcpy2D(corner, sizeof corner[0], d, pitch, sizeof corner[0], 2, cudaMemcpyDeviceToHost);
  cudaMemcpy2D(whole, sizeof whole[0], d, pitch, 4 * sizeof(float), 8, cudaMemcpyDeviceToHost);
  cudaMemcpy2D(column, sizeof(float), d + 3, pitch, sizeof(float), 8, cudaMemcpyDeviceToHost);
  cudaMemcpy2D(diagonal, sizeof(float), d, pitch + sizeof(float), sizeof(float), 8, cudaMemcpyDeviceToHost);
  cudaMemcpy2D(everyOther, sizeof whole[0], d, 2 * pitch, sizeof whole[0], 4, cudaMemcpyDeviceToHost);
  cudaMemcpy(whole[1], (char*)d + pitch, sizeof whole[0], cudaMemcpyDeviceToHost);
  cudaMemcpy2D(d, sizeof(float), column, sizeof(float), sizeof(float), 8, cudaMemcpyHostToDevice);
  cudaFree(d);
}

SCENARIO(kernelClearsPaddingToo) {
  float* d;
  size_t pitch;
  cudaMallocPitch(&d, &pitch, 40, 3);
  fill<<<1, 32>>>(d, 3 * pitch / sizeof(float));
  cudaFree(d);
}

SCENARIO(rowsCutFromOneBlock) {
  float** rows = new float*[3];
  rows[0] = new float[15]();
  for (int r = 1; r < 3; ++r) rows[r] = rows[0] + 5 * r;
  float* d;
  cudaMalloc(&d, 15 * sizeof(float));
  cudaMemcpy(d, rows[0], 15 * sizeof(float), cudaMemcpyHostToDevice);
  cudaMemcpy(&rows[0][0], d, 15 * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(d);
}

struct Series {
  float* values;
  int count;
};
__global__ void fillSeries(Series* series, float* optional) {
  series->values[threadIdx.x] = optional != nullptr ? *optional : 0;
}
SCENARIO(structThatStartsWithAPointer) {
  Series series{nullptr, 8}, back, *d;
  cudaMalloc(&series.values, 8 * sizeof(float));
  cudaMalloc(&d, sizeof series);
  cudaMemcpy(d, &series, sizeof series, cudaMemcpyHostToDevice);
  fillSeries<<<1, 8>>>(d, nullptr);
  cudaMemcpy(&back, d, sizeof back, cudaMemcpyDeviceToHost);
  float* values;
  cudaMemcpy(&values, &d->values, sizeof values, cudaMemcpyDeviceToHost);
  cudaFree(values);
  cudaFree(d);
}

template <class T>
void allocate(T*& pointer, int count) {
  CHECK(cudaMalloc(&pointer, count * sizeof(T)));
}
void allocateThrough(float** pointer) { cudaMalloc((void**)pointer, 64); }
SCENARIO(allocatedByHelpers) {
  float host[16] = {}, *byReference, *byAddress;
  allocate(byReference, 16);
  allocateThrough(&byAddress);
  cudaMemcpy(byReference, host, sizeof host, cudaMemcpyHostToDevice);
  cudaMemcpy(byAddress, byReference, sizeof host, cudaMemcpyDeviceToDevice);
  fill<<<1, 16>>>(byReference, 16);
  cudaFree(byReference);
  cudaFree(byAddress);
}

SCENARIO(keptInContainersUntilExit) {
  static std::map<int, float*> byKey;
  std::vector<float*> pool;
  for (int i = 0; i < 30; ++i) {
    float* block;
    cudaMalloc(&block, 64);
    if (i % 2 == 0) byKey[i] = block;
    if (i % 2 != 0) pool.push_back(block);
  }
  cudaDeviceSynchronize();
}

SCENARIO(failuresThatAreHandled) {
  float* d = nullptr;
  for (size_t bytes = size_t(1) << 45; cudaMalloc(&d, bytes) != cudaSuccess;) bytes >>= 20;
  cudaGetLastError();
  for (int threads = 4096; threads > 0; threads /= 2) {
    fill<<<1, threads>>>(d, 8);
    if (cudaGetLastError() == cudaSuccess) break;
  }
  if (cudaSetDevice(99) != cudaSuccess) cudaSetDevice(0);
  while (cudaStreamQuery(nullptr) == cudaErrorNotReady) continue;
  cudaFree(d);
  cudaFree(nullptr);
}

SCENARIO(bytePatterns) {
  int* d;
  char* flags;
  cudaMalloc(&d, 64);
  cudaMalloc(&flags, 64);
  for (const int pattern : {0, -1, 0x3f, 0x7f, 0xcd, 0x7f7f7f7f}) cudaMemset(d, pattern, 64);
  cudaMemset(d, 0x11, 64);
  cudaMemset(flags, 1, 64);
  cudaFree(d);
  cudaFree(flags);
}

SCENARIO(onlyTheWrittenPartIsUsed) {
  float host[64], *d;
  cudaMalloc(&d, sizeof host);
  fill<<<1, 32>>>(d, 20);
  cudaMemcpy(host, d, sizeof host, cudaMemcpyDeviceToHost);
  const std::vector<float> copy(host, host + 64);
  printf("%g\n", copy[19]);
  memset(host, 0, sizeof host);
  printf("%g\n", host[63]);
  cudaFree(d);
}

SCENARIO(hostWorksBesideTheKernel) {
  float* shared;
  cudaMallocManaged(&shared, 64 * sizeof(float));
  fill<<<1, 32>>>(shared, 32);
  for (int i = 32; i < 64; ++i) shared[i] = i;
  cudaDeviceSynchronize();
  printf("%g\n", shared[0] + shared[63]);
  cudaFree(shared);
}

__device__ int calls = 5;
__global__ void countCall() { ++calls; }
SCENARIO(initialisedSymbol) {
  countCall<<<1, 1>>>();
  int* address;
  int seen = 0;
  cudaGetSymbolAddress((void**)&address, calls);
  cudaMemcpy(&seen, address, sizeof seen, cudaMemcpyDeviceToHost);
  if (seen != 6) exit(1);
}

__global__ void addInto(const float* in, float* total) { atomicAdd(total, in[threadIdx.x]); }
SCENARIO(streamsTiedByEventsOrApart) {
  cudaStream_t streams[2];
  cudaEvent_t ready;
  float *host, *d, *total;
  cudaEventCreate(&ready);
  cudaMallocHost(&host, 64 * sizeof(float));
  cudaMalloc(&d, 64 * sizeof(float));
  cudaMalloc(&total, sizeof(float));
  cudaMemset(total, 0, sizeof(float));
  for (int s = 0; s < 2; ++s) {
    cudaStreamCreateWithFlags(&streams[s], cudaStreamNonBlocking);
    fill<<<1, 32, 0, streams[s]>>>(d + 32 * s, 32);
    addInto<<<1, 32, 0, streams[s]>>>(d + 32 * s, total);
  }
  cudaEventRecord(ready, streams[0]);
  cudaStreamWaitEvent(streams[1], ready);
  cudaMemcpyAsync(host, d, 64 * sizeof(float), cudaMemcpyDeviceToHost, streams[1]);
  cudaStreamSynchronize(streams[1]);
  fill<<<1, 32>>>(d, 64);
  cudaFree(d);
  cudaFree(total);
  cudaFreeHost(host);
}

SCENARIO(pointerTakesOverTheNewBlock) {
  float *current, *larger;
  cudaMalloc(&current, 64);
  cudaFree(current);
  cudaMalloc(&larger, 128);
  current = larger;
  fill<<<1, 32>>>(current, 32);
  cudaMemset(current, 0, 128);
  cudaFree(current);
}

SCENARIO(bufferIsAllocatedAgainEachPass) {
  for (int pass = 0; pass < 3; ++pass) {
    float host[8], *d;
    cudaMalloc(&d, sizeof host);
    fill<<<1, 8>>>(d, 8);
    cudaMemcpy(host, d, sizeof host, cudaMemcpyDeviceToHost);
    cudaFree(d);
  }
}

__global__ void workUnlessCancelled(const volatile int* cancelled, int* out) { *out = *cancelled == 0 ? 1 : 2; }
SCENARIO(kernelCancelledFromAnotherStream) {
  const int one = 1;
  int *cancelled, *out;
  cudaStream_t working, cancelling;
  cudaStreamCreate(&working);
  cudaStreamCreate(&cancelling);
  cudaMalloc(&cancelled, sizeof(int));
  cudaMalloc(&out, sizeof(int));
  cudaMemset(cancelled, 0, sizeof(int));
  workUnlessCancelled<<<1, 1, 0, working>>>(cancelled, out);
  cudaMemcpyAsync(cancelled, &one, sizeof one, cudaMemcpyHostToDevice, cancelling);
  cudaDeviceSynchronize();
  cudaFree(cancelled);
  cudaFree(out);
}
