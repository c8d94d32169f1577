//: Title: Shared memory needs a barrier
//: About: A thread may read what another wrote to shared memory only after __syncthreads.
//: Rules: shared-race
#define N 64

__global__ void reverse(int* v) {
  __shared__ int tile[N];
  tile[threadIdx.x] = threadIdx.x;
#ifdef FIXED
  __syncthreads();
#endif
  v[threadIdx.x] = tile[N - 1 - threadIdx.x];
}

int main() {
  int* gpu;
  cudaMalloc(&gpu, N * sizeof(int));
  //: Ask: Each thread writes its own cell of tile, and then reads one from the other end. Is that one ready?
  //: Say: Not always. Warps run at their own pace, so a thread may read before the other has written.
  //: Fixed: No thread passes the barrier until all have written. The block now starts with {gpu[0]}.
  reverse<<<1, N>>>(gpu);
  cudaFree(gpu);
}
