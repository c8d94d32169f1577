//: Title: Two separate memories
//: About: A pointer from cudaMalloc lives on the host, but only the device can follow it.
//: Rules: device-pointer-on-host, copy-direction, api-error
#include <cstdio>

__global__ void twice(int* v) { v[threadIdx.x] *= 2; }

int main() {
  int v[3] = {5, 6, 7};
  int* gpu;
  //: cudaMalloc reserves {bytes} on the device. The host gets only their address.
  cudaMalloc(&gpu, sizeof v);
  //: The two memories share nothing, so the values have to be copied across.
  cudaMemcpy(gpu, v, sizeof v, cudaMemcpyHostToDevice);
  //: The kernel doubles the device's copy. On the host, v[0] is still {v[0]}.
  twice<<<1, 3>>>(gpu);
#ifndef FIXED
  //: Ask: The host now reads gpu[0]. What will it get?
  //: Say: A crash. The address is good on the device only; the host cannot reach that memory.
  printf("%d\n", gpu[0]);
#else
  //: Copy the result back, and read the host's own array. Now v[0] is {v[0]}.
  cudaMemcpy(v, gpu, sizeof v, cudaMemcpyDeviceToHost);
  printf("%d\n", v[0]);
#endif
  cudaFree(gpu);
}
