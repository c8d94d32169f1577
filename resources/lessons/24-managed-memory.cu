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
  twice<<<1, 2>>>(v);
#ifdef FIXED
  //: After the wait, the kernel is sure to be done. It prints {output}.
  //: Show: &v, v
  cudaDeviceSynchronize();
#endif
  //: Ask: The host reads v[0] straight after the launch. Has it been doubled?
  //: Say: Nothing says that it has. This run printed {output}. With no cudaMemcpy, nothing waits for you.
  printf("%d\n", v[0]);
  cudaFree(v);
}
