//: Title: cudaMemset sets bytes
//: About: It gives every byte the same value, which suits zero and little else.
//: Rules: memset-value
#include <cstdio>

#ifdef FIXED
__global__ void fill(int* v) { v[threadIdx.x] = 1; }

#endif
int main() {
  int v[2] = {};
  int* gpu;
  //: A new block holds nothing in particular. We want a one in every int.
  cudaMalloc(&gpu, sizeof v);
#ifndef FIXED
  //: Ask: What will each int hold after this?
  //: Say: {gpu[0]}. Each of an int's bytes became one.
  cudaMemset(gpu, 1, sizeof v);
#else
  //: A kernel writes whole elements. Each holds {gpu[0]}.
  fill<<<1, 2>>>(gpu);
#endif
  cudaMemcpy(v, gpu, sizeof v, cudaMemcpyDeviceToHost);
  printf("%d\n", v[0]);
  cudaFree(gpu);
}
