// Correct uses of CUDA that a recorder could easily disturb. Each prints a 1.
#include <cstdio>
#include <thread>

__device__ int table[4];
__managed__ int counter;

__global__ void add(int* value, int amount) { *value += amount; }
__global__ void count() { counter += table[2]; }
__global__ void spin(volatile int* flag) {
  while (*flag == 0) {
  }
}

static int fetch(const int* value) {
  int result = 0;
  cudaMemcpy(&result, value, sizeof result, cudaMemcpyDeviceToHost);
  return result;
}

static bool graphIsCaptured(int* value, cudaStream_t stream) {
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  cudaMemsetAsync(value, 0, sizeof *value, stream);
  add<<<1, 1, 0, stream>>>(value, 5);
  if (cudaStreamEndCapture(stream, &graph) != cudaSuccess) return false;
  cudaGraphInstantiate(&runnable, graph);
  cudaGraphLaunch(runnable, stream);
  cudaStreamSynchronize(stream);
  return fetch(value) == 5;
}

// The kernel ends only once a later call has run, so whoever waits for it first waits for ever.
static bool nothingWaitsForAKernel(int* flag, cudaStream_t first, cudaStream_t second) {
  const int one = 1;
  cudaMemset(flag, 0, sizeof *flag);
  cudaDeviceSynchronize();
  spin<<<1, 1, 0, first>>>(flag);
  cudaMemcpyAsync(flag, &one, sizeof one, cudaMemcpyHostToDevice, second);
  return cudaDeviceSynchronize() == cudaSuccess;
}

static bool symbolsWork() {
  const int values[4] = {1, 2, 3, 4};
  cudaMemcpyToSymbol(table, values, sizeof values);
  counter = 10;
  count<<<1, 1>>>();
  cudaDeviceSynchronize();
  return counter == 13;
}

static bool errorIsKept(int* value) {
  void* huge = nullptr;
  if (cudaMalloc(&huge, size_t{1} << 50) == cudaSuccess) return false;
  fetch(value);
  return cudaGetLastError() == cudaErrorMemoryAllocation;
}

static bool threadsWork(int* value) {
  cudaMemset(value, 0, sizeof *value);
  std::thread([value] {
    add<<<1, 1, 0, cudaStreamPerThread>>>(value, 7);
    cudaStreamSynchronize(cudaStreamPerThread);
  }).join();
  return fetch(value) == 7;
}

int main() {
  int* value = nullptr;
  cudaStream_t first, second;
  cudaMalloc(&value, sizeof *value);
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  printf("%d", graphIsCaptured(value, first));
  printf("%d", nothingWaitsForAKernel(value, first, second));
  printf("%d", symbolsWork());
  printf("%d", errorIsKept(value));
  printf("%d\n", threadsWork(value));
  cudaFree(value);
}
