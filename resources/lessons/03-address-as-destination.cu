//: Title: A pointer and its address, as destination
//: About: cudaMalloc needs &p because it changes p. cudaMemcpy must not change p.
//: Rules: address-of-pointer
#include <cstdio>
#include <cstdlib>

__global__ void fill(int* v) { v[threadIdx.x] = 7 + threadIdx.x; }

int main() {
  int* v = (int*)calloc(2, sizeof(int));
  int* gpu;
  //: cudaMalloc takes &gpu because its job is to write a new address into the pointer.
  cudaMalloc(&gpu, 2 * sizeof(int));
  //: The kernel leaves {gpu[0]} and {gpu[1]} on the device.
  fill<<<1, 2>>>(gpu);
#ifndef FIXED
  //: Ask: The destination is &v. Where will these {bytes} land?
  //: Say: On the pointer. v now holds the data in place of an address, and its block is lost.
  cudaMemcpy(&v, gpu, 2 * sizeof(int), cudaMemcpyDeviceToHost);
#else
  //: Without the &, the bytes land where v points, and the pointer stays as it was.
  cudaMemcpy(v, gpu, 2 * sizeof(int), cudaMemcpyDeviceToHost);
#endif
  printf("%d %d\n", v[0], v[1]);
  cudaFree(gpu);
  free(v);
}
