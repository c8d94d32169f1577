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
  //: Fixed: The copy is queued as before, but now the host waits for the stream before it reads. It prints {output}.
  cudaMemcpyAsync(v, gpu, 2 * sizeof(int), cudaMemcpyDeviceToHost);
#ifdef FIXED
  cudaStreamSynchronize(0);
#endif
  //: Ask: cudaMemcpyAsync only queues the copy. May the host read v[0] on the very next line?
  //: Say: No: the bytes may still be on their way. This run printed {output}; on a GPU it depends on who is quicker.
  printf("%d\n", v[0]);
  cudaFree(gpu);
  cudaFreeHost(v);
}
