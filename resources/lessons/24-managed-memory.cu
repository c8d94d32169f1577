//: Title: Managed memory, and when to wait
//: About: One pointer works on both sides and needs no copy. It still needs a wait.
//: Rules: missing-sync
#include <cstdio>

__global__ void twice(int* v) { v[threadIdx.x] *= 2; }

int main() {
  int* v;
  //: Host and device can both follow a pointer to managed memory.
  cudaMallocManaged(&v, 2 * sizeof(int));
  v[0] = 3;
  v[1] = 4;
  //: A launch only queues the kernel. The host goes on without waiting for it.
  //: Fixed: Now the host waits for the device before it reads. It prints {output}.
  twice<<<1, 2>>>(v);
#ifdef FIXED
  cudaDeviceSynchronize();
#endif
  //: Ask: May the host read v[0] straight after the launch?
  //: Say: No: the kernel may still be at work. This run printed {output}. With no cudaMemcpy, nothing waits for you.
  printf("%d\n", v[0]);
  cudaFree(v);
}
