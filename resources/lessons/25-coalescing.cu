//: Title: Coalescing
//: About: The threads of a warp read at the same time. Neighbouring threads should read neighbouring cells.
#define N 8

__global__ void edge(const int* m, int* out) {
  int t = threadIdx.x;
#ifndef FIXED
  out[t] = m[t * N];
#else
  out[t] = m[t];
#endif
}

int main() {
  int m[N][N] = {};
  int *gpu, *out;
  cudaMalloc(&gpu, sizeof m);
  cudaMalloc(&out, sizeof m[0]);
  //: A GPU fetches memory in whole sectors. Each row of this matrix fills exactly one.
  //: Show: gpu
  cudaMemcpy(gpu, m, sizeof m, cudaMemcpyHostToDevice);
  //: Ask: Each thread takes a row, and all read their first cell together. How many sectors is that?
  //: Show: gpu
  //: Say: One for each thread: {sectors}, for only {bytes} of data. It is correct, but slow.
  //: Show: gpu
  //: Fixed: Give each thread a column, and {bytes} read together lie in {sectors}.
  //: Show: gpu
  edge<<<1, N>>>(gpu, out);
  cudaFree(out);
  cudaFree(gpu);
}
