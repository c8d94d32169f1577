// Mistakes in kernels, in their launches, and in waiting for them.
#include "scenario.cuh"

__global__ void difference(const int* in, int* out) {
  out[threadIdx.x] = in[(int)threadIdx.x] - in[(int)threadIdx.x - 1];  // finds kernel-out-of-bounds: in[-1] readings
}
SCENARIO(beforeTheStart) {
  int *changes, *readings;
  cudaMalloc(&changes, 512);
  cudaMalloc(&readings, 512);
  cudaMemset(readings, 0, 512);
  for (int pass = 0; pass < 100; ++pass) difference<<<1, 128>>>(readings, changes);
  cudaFree(changes);
  cudaFree(readings);
}

__global__ void fillUnguarded(int* a, int* b) {
  a[threadIdx.x] = 1;  // finds kernel-out-of-bounds: a[128] second
  b[threadIdx.x] = 2;
}
SCENARIO(intoTheNextBlock) {
  int *first, *second;
  cudaMalloc(&first, 128 * sizeof(int));
  cudaMalloc(&second, 128 * sizeof(int));
  fillUnguarded<<<1, 160>>>(first, second);
  cudaFree(first);
  cudaFree(second);
}

__global__ void stage(int* out) {
  extern __shared__ int staged[];
  staged[threadIdx.x] = threadIdx.x;  // finds kernel-out-of-bounds: staged dynamic
  __syncthreads();
  out[threadIdx.x] = staged[63 - threadIdx.x];
}
SCENARIO(dynamicSharedInElements) {
  int* d;
  cudaMalloc(&d, 256);
  stage<<<1, 64, 64>>>(d);
  cudaFree(d);
}

__global__ void reduceWithoutBarrier(int* out) {
  __shared__ int partial[128];
  partial[threadIdx.x] = 1;
  __syncthreads();
  for (int half = 64; half > 0; half /= 2) {
    if (threadIdx.x < half) partial[threadIdx.x] += partial[threadIdx.x + half];  // finds shared-race: partial
  }
  if (threadIdx.x == 0) *out = partial[0];
}
SCENARIO(reductionWithoutBarrier) {
  int* d;
  cudaMalloc(&d, sizeof(int));
  reduceWithoutBarrier<<<1, 128>>>(d);
  cudaFree(d);
}

__global__ void countInShared(int* out) {
  __shared__ int total;
  atomicAdd(&total, 1);  // finds uninitialized-read: total
  __syncthreads();
  *out = total;
}
SCENARIO(sharedNeverCleared) {
  int* d;
  cudaMalloc(&d, sizeof(int));
  countInShared<<<1, 64>>>(d);
  cudaFree(d);
}

__global__ void square(const int* in, int* out) {
  out[threadIdx.x] = in[threadIdx.x] * in[threadIdx.x];  // finds uninitialized-read: input
}
SCENARIO(uploadForgotten) {
  int result[8], *input, *output;
  cudaMalloc(&input, sizeof result);
  cudaMalloc(&output, sizeof result);
  square<<<1, 8>>>(input, output);
  cudaMemcpy(result, output, sizeof result, cudaMemcpyDeviceToHost);
  printf("%d\n", result[3]);
  cudaFree(input);
  cudaFree(output);
}

__global__ void setAll(int* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 1; }
SCENARIO(tooManyThreads) {
  const int n = 2000;
  std::vector<int> result(n);
  int* d;
  cudaMalloc(&d, n * sizeof(int));
  setAll<<<1, n>>>(d);  // finds invalid-launch: 2000
  cudaMemcpy(result.data(), d, n * sizeof(int), cudaMemcpyDeviceToHost);
  printf("%d\n", result[0]);
  cudaFree(d);
}

SCENARIO(launchErrorOnlyPrinted) {
  int* d;
  cudaMalloc(&d, 64 * 64 * sizeof(int));
  setAll<<<1, dim3(64, 64)>>>(d);  // finds invalid-launch: 4096
  puts(cudaGetErrorString(cudaGetLastError()));
  cudaFree(d);
}

SCENARIO(managedReadTooSoon) {
  int* shared;
  cudaMallocManaged(&shared, 256);
  setAll<<<1, 64>>>(shared);
  printf("%d\n", shared[5]);  // finds missing-sync: shared setAll
  cudaFree(shared);
}

SCENARIO(stagingBufferRefilledTooSoon) {
  int *staging, *d;
  cudaMallocHost(&staging, sizeof(int));
  cudaMalloc(&d, 4 * sizeof(int));
  for (int i = 0; i < 4; ++i) {
    *staging = i;  // finds missing-sync: staging
    cudaMemcpyAsync(d + i, staging, sizeof(int), cudaMemcpyHostToDevice);
  }
  cudaFree(d);
  cudaFreeHost(staging);
}

SCENARIO(allocationFailureOnlyPrinted) {
  int* d = nullptr;
  if (cudaMalloc(&d, size_t(1) << 45) != cudaSuccess) puts("no memory");  // finds out-of-memory: d
  setAll<<<1, 8>>>(d);
  cudaDeviceSynchronize();
}

SCENARIO(twoIndependentMistakes) {
  int host[8] = {}, *a, *b = nullptr;
  cudaMalloc(&a, sizeof host);
  cudaMemcpy(a, host, sizeof host, cudaMemcpyDeviceToHost);  // finds copy-direction: a
  // fix: cudaMemcpy(a, host, sizeof host, cudaMemcpyHostToDevice);
  cudaMemcpy(b, host, sizeof host, cudaMemcpyHostToDevice);  // finds unallocated-pointer: b
  cudaFree(a);
}

int depthOf(int n) { return depthOf(n + 1) + 1; }  // finds stack-overflow: depthOf
SCENARIO(endlessRecursion) {
  printf("%d\n", depthOf(0));
}

void fillOneTooMany(int* values, int count) {
  for (int i = 0; i <= count; ++i) values[i] = i;  // finds host-out-of-bounds: values[10] marks
}
SCENARIO(vectorOverrunInHelper) {
  std::vector<int> marks(10);
  fillOneTooMany(marks.data(), 10);
}

__global__ void doubleAll(const int* in, int* out) { out[threadIdx.x] = 2 * in[threadIdx.x]; }
SCENARIO(uploadInAnotherStream) {
  cudaStream_t copies, compute;
  cudaStreamCreate(&copies);
  cudaStreamCreate(&compute);
  int *host, *in, *out;
  cudaMallocHost(&host, 256);
  memset(host, 0, 256);
  cudaMalloc(&in, 256);
  cudaMalloc(&out, 256);
  cudaMemcpyAsync(in, host, 256, cudaMemcpyHostToDevice, copies);
  doubleAll<<<1, 64, 0, compute>>>(in, out);  // finds missing-sync: in cudaMemcpyAsync
  cudaDeviceSynchronize();
}

SCENARIO(downloadBesideNonBlockingStream) {
  cudaStream_t side;
  cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
  int result[64], *d;
  cudaMalloc(&d, sizeof result);
  setAll<<<1, 64, 0, side>>>(d);
  cudaMemcpy(result, d, sizeof result, cudaMemcpyDeviceToHost);  // finds missing-sync: setAll
  printf("%d\n", result[0]);
}

__global__ void transposeWrongly(float* out, int rows, int columns) {
  out[threadIdx.x * columns + threadIdx.y] = 1;  // finds kernel-out-of-bounds: out
}
SCENARIO(rowsAndColumnsSwapped) {
  float* d;
  cudaMalloc(&d, 3 * 8 * sizeof(float));
  transposeWrongly<<<1, dim3(8, 3)>>>(d, 3, 8);
  cudaFree(d);
}

__global__ void overrunLocal(int* out, int n) {
  int window[4];
  for (int i = 0; i < n; ++i) window[i] = i;  // finds kernel-out-of-bounds: window
  *out = window[0];
}
SCENARIO(localArrayTooSmall) {
  int* d;
  cudaMalloc(&d, sizeof(int));
  overrunLocal<<<1, 1>>>(d, 5);
  cudaFree(d);
}

__global__ void clearUpTo(int* out, int n) {
  if (threadIdx.x <= n) out[threadIdx.x] = 0;  // finds kernel-out-of-bounds: out[20] <=
}
SCENARIO(guardOffByOne) {
  int* d;
  cudaMalloc(&d, 20 * sizeof(int));
  clearUpTo<<<1, 32>>>(d, 20);
  cudaFree(d);
}

__global__ void clearBelow(int* out, int n) {
  if (threadIdx.x < n) out[threadIdx.x] = 0;  // finds kernel-out-of-bounds: passes 80, !compare
}
SCENARIO(countGivenInBytes) {
  int* d;
  cudaMalloc(&d, 20 * sizeof(int));
  clearBelow<<<1, 32>>>(d, 20 * sizeof(int));
  cudaFree(d);
}

__global__ void clearProduct(float* product, int columns) {
  product[threadIdx.y * columns + threadIdx.x] = 0;  // finds kernel-out-of-bounds: allocate 140
}
SCENARIO(resultAllocatedWithAnOperandsSize) {
  float result[5][7], *d;
  cudaMalloc(&d, 5 * 3 * sizeof(float));
  clearProduct<<<1, dim3(7, 5)>>>(d, 7);
  cudaMemcpy(result, d, sizeof result, cudaMemcpyDeviceToHost);
  cudaFree(d);
}

__global__ void fillTile() {
  __shared__ float tile[8][8];
  tile[threadIdx.y][threadIdx.x] = 0;  // finds kernel-out-of-bounds: smaller !tile[
}
SCENARIO(blockLargerThanItsTile) {
  fillTile<<<1, dim3(10, 10)>>>();
  cudaDeviceSynchronize();
}

__global__ void setOwn(int* out) { out[threadIdx.x] = 1; }
SCENARIO(indexWithoutItsBlock) {
  std::vector<int> result(128);
  int* d;
  cudaMalloc(&d, 128 * sizeof(int));
  setOwn<<<4, 32>>>(d);
  cudaMemcpy(result.data(), d, 128 * sizeof(int), cudaMemcpyDeviceToHost);
  printf("%d\n", result[100]);  // finds uninitialized-read: blockIdx.x
  cudaFree(d);
}

__global__ void addPrevious(int* out, const int* sums) {
  out[blockIdx.x] = sums[blockIdx.x - 1];  // finds kernel-out-of-bounds: -1 unsigned
}
__global__ void countIfAsked(int* count) {
  if (count != nullptr) *count = 1;
}
SCENARIO(launchAfterAFailedKernel) {
  int *out, *sums;
  cudaMalloc(&out, 8);
  cudaMalloc(&sums, 8);
  cudaMemset(sums, 0, 8);
  addPrevious<<<2, 1>>>(out, sums);
  countIfAsked<<<1, 1>>>(nullptr);
  cudaDeviceSynchronize();
}

SCENARIO(downloadAfterAFailedKernel) {
  int host[64], *d;
  cudaMalloc(&d, sizeof host);
  setAll<<<1, 64>>>(host);  // finds host-pointer-on-device: host
  cudaMemcpy(host, d, sizeof host, cudaMemcpyDeviceToHost);
  for (const int value : host) printf("%d\n", value);
}

__global__ void clearChunk(int* chunk) { chunk[threadIdx.x] = 0; }  // finds kernel-out-of-bounds: chunk offset
SCENARIO(offsetOfAnArgumentInBytes) {
  const int half = 1 << 20;
  int* d;
  cudaMalloc(&d, 2 * half * sizeof(int));
  clearChunk<<<1, 32>>>(d + half * sizeof(int));
  cudaDeviceSynchronize();
}

SCENARIO(eventNeverCreated) {
  cudaEvent_t start, stop = nullptr;
  float milliseconds;
  cudaEventCreate(&start);
  cudaEventRecord(start);
  cudaEventRecord(stop);  // finds api-error: stop
  cudaEventSynchronize(stop);
  cudaEventElapsedTime(&milliseconds, start, stop);
}

__global__ void sumTiles(int* out) {
  __shared__ int row[64];
  for (int round = 0; round < 2; ++round) {
    row[threadIdx.x] = round;
    __syncthreads();
    out[threadIdx.x] = row[63 - threadIdx.x];  // finds shared-race: another again
  }
}
SCENARIO(secondBarrierOfALoopLeftOut) {
  int* d;
  cudaMalloc(&d, 256);
  sumTiles<<<1, 64>>>(d);
  cudaFree(d);
}

struct Body {
  float position, speed, mass;
};
__global__ void stageBodies(const Body* bodies) {
  __shared__ Body near[6];
  near[threadIdx.x] = bodies[threadIdx.x];  // finds kernel-out-of-bounds: near[6] !18
}
SCENARIO(sharedArrayOfStructs) {
  Body* d;
  cudaMalloc(&d, 8 * sizeof(Body));
  cudaMemset(d, 0, 8 * sizeof(Body));
  stageBodies<<<1, 8>>>(d);
  cudaFree(d);
}

__global__ void place(Body* bodies) { bodies[threadIdx.x].position = bodies[threadIdx.x].mass = 1; }
__global__ void advance(Body* bodies) {
  if (bodies[threadIdx.x].speed > 0) bodies[threadIdx.x].position += 1;  // finds uninitialized-read: members
}
SCENARIO(memberNeverSet) {
  Body* d;
  cudaMalloc(&d, 8 * sizeof(Body));
  place<<<1, 8>>>(d);
  advance<<<1, 8>>>(d);
  cudaFree(d);
}
