//: Title: Bytes and elements
//: About: Every size that CUDA takes is in bytes, whatever the pointer's type.
//: Rules: size-mismatch, type-mismatch, copy-overrun
#include <cstdio>

#define N 4

__global__ void fill(int* v) { v[threadIdx.x] = 5 + threadIdx.x; }

int main() {
  int v[N] = {};
  int* gpu;
  cudaMalloc(&gpu, N * sizeof(int));
  //: The kernel fills N ints. Together they take {sizeof *gpu}.
  fill<<<1, N>>>(gpu);
#ifndef FIXED
  //: Ask: The size given to the copy is N. How many of the ints will arrive?
  //: Say: Only the first. cudaMemcpy counts bytes, and {bytes} hold one int. It prints {output}.
  cudaMemcpy(v, gpu, N, cudaMemcpyDeviceToHost);
#else
  //: The count times the size of an element is {bytes}. It prints {output}.
  cudaMemcpy(v, gpu, N * sizeof(int), cudaMemcpyDeviceToHost);
#endif
  printf("%d %d %d %d\n", v[0], v[1], v[2], v[3]);
  cudaFree(gpu);
}
