//: Title: Jagged and flattened
//: About: Rows from separate mallocs are not one block, so one copy cannot fill them.
//: Rules: jagged-as-flat
#include <cstdlib>

#define N 2

__global__ void fill(double* m) { m[threadIdx.x] = threadIdx.x + .5; }

int main() {
  double** m = (double**)malloc(N * sizeof(double*));
  for (int r = 0; r < N; ++r)
    m[r] = (double*)calloc(N, sizeof(double));
  double* gpu;
  cudaMalloc(&gpu, N * N * sizeof(double));
  //: The device's matrix is flat. On the host, m is a table of pointers, and the rows lie elsewhere.
  //: Show: m, m[0], m[1], gpu
  fill<<<1, N * N>>>(gpu);
#ifndef FIXED
  //: Ask: The destination is m. Where will these {bytes} land?
  //: Show: m, m[0], m[1], gpu
  //: Say: On the table, which has only {sizeof *m}. The pointers become numbers, and the rows are lost.
  cudaMemcpy(m, gpu, N * N * sizeof(double), cudaMemcpyDeviceToHost);
#else
  for (int r = 0; r < N; ++r)
    //: Each row needs a copy of its own, of {bytes}. One flat array on the host would need just one.
    cudaMemcpy(m[r], gpu + r * N, N * sizeof(double),
               cudaMemcpyDeviceToHost);
#endif
  cudaFree(gpu);
  for (int r = 0; r < N; ++r) free(m[r]);
  free(m);
}
