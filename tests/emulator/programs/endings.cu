// Ways for a run on the emulated device to end, chosen by the argument.
#include <cstdio>
#include <string>

__global__ void hoard(int* out) {
  __shared__ int tile[20000];
  tile[threadIdx.x] = 1;
  *out = tile[threadIdx.x];
}

__global__ void greet() { printf("hello\n"); }
__global__ void store(int* p, int i) { p[i] = 1; }

int main(int, char** argv) {
  const std::string way = argv[1];
  int* shared = nullptr;
  cudaMallocManaged(&shared, sizeof(int));
  cudaIpcMemHandle_t handle;
  if (way == "call") cudaIpcGetMemHandle(&handle, shared);
  if (way == "shared") hoard<<<1, 1>>>(shared);
  if (way == "printf") greet<<<1, 1>>>();
  if (way == "pending") store<<<1, 1>>>(shared, 1);
}
