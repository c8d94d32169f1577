//: Title: Row-major and column-major
//: About: Memory is one long line. Writer and reader must agree on how a matrix lies along it.
#include <cstdio>

#define ROWS 2
#define COLS 3

__global__ void topRow(const int* m, int* out) {
  int c = threadIdx.x;
#ifndef FIXED
  out[c] = m[c * ROWS + 0];
#else
  out[c] = m[0 * COLS + c];
#endif
}

int main() {
  int m[ROWS][COLS] = {{1, 2, 3}, {4, 5, 6}};
  int *gpu, *out;
  cudaMalloc(&gpu, sizeof m);
  cudaMalloc(&out, COLS * sizeof(int));
  //: C lays a matrix out row after row. Fortran, MATLAB and cuBLAS go column after column.
  //: Show: m, gpu
  cudaMemcpy(gpu, m, sizeof m, cudaMemcpyHostToDevice);
  //: Ask: The kernel wants the top row, but indexes as Fortran would. Which cells will it read?
  //: Show: gpu, out
  //: Say: It gets {out[0]}, {out[1]} and {out[2]}. Every read is inside the block, so nothing complains.
  //: Show: gpu, out
  //: Fixed: A row-major matrix is indexed m[r * COLS + c]. The top row is {out[0]}, {out[1]} and {out[2]}.
  //: Show: gpu, out
  topRow<<<1, COLS>>>(gpu, out);
  cudaMemcpy(m[1], out, sizeof m[1], cudaMemcpyDeviceToHost);
  printf("%d %d %d\n", m[1][0], m[1][1], m[1][2]);
  cudaFree(out);
  cudaFree(gpu);
}
