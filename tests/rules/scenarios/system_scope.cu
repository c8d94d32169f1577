// A correct program in which the host and a running kernel share a counter.
#include "scenario.cuh"

__global__ void countOnDevice(int* counter) { atomicAdd_system(counter, 1); }
SCENARIO(hostAndKernelShareACounter) {
  int* counter;
  cudaMallocManaged(&counter, sizeof(int));
  *counter = 0;
  countOnDevice<<<1, 32>>>(counter);
  __sync_fetch_and_add(counter, 1);
  cudaDeviceSynchronize();
  if (*counter != 33) exit(1);
  cudaFree(counter);
}
