#include "project.cuh"

__global__ void twice(int* values) { values[threadIdx.x] *= 2; }

void doubleOnDevice(int* values, int count) {
  int* gpu;
  cudaMalloc(&gpu, count * sizeof(int));
  cudaMemcpy(gpu, values, count * sizeof(int), cudaMemcpyHostToDevice);
  twice<<<1, count>>>(gpu);
  cudaMemcpy(values, gpu, count * sizeof(int), cudaMemcpyDeviceToHost);
  cudaFree(gpu);
  cudaFree(gpu);  // the mistake that the manual's figures show
}
