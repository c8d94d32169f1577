//: Title: Pinned memory, and when to wait
//: About: A copy into pinned memory can go on after the call has returned.
//: Rules: missing-sync
#include <cstdio>

__global__ void fill(int* v) { v[threadIdx.x] = 7 + threadIdx.x; }

int main() {
  int *v, *gpu;
  //: Pinned memory is host memory that never moves, so the device can copy to it while the host does other work.
  cudaMallocHost(&v, 2 * sizeof(int));
  v[0] = v[1] = 0;
  cudaMalloc(&gpu, 2 * sizeof(int));
  fill<<<1, 2>>>(gpu);
  //: cudaMemcpyAsync only queues this copy, and returns at once.
  cudaMemcpyAsync(v, gpu, 2 * sizeof(int), cudaMemcpyDeviceToHost);
#ifdef FIXED
  //: Waiting for the stream makes sure that the copy is done. It prints {output}.
  //: Show: v, gpu
  cudaStreamSynchronize(0);
#endif
  //: Ask: The host reads v[0] on the very next line. Has the value arrived?
  //: Say: Nothing says that it has. This run printed {output}; on a GPU it depends on who is quicker.
  printf("%d\n", v[0]);
  cudaFree(gpu);
  cudaFreeHost(v);
}
