//: Title: CSR and its diagonal
//: About: A sparse matrix keeps only its non-zero values, so a row may have no diagonal entry at all.
//: Rules: uninitialized-read
#include <cstdio>

#define N 3

// 5 0 1
// 2 0 0
// 0 0 7
__device__ int start[N + 1] = {0, 2, 3, 4};
__device__ int column[4] = {0, 2, 0, 2};
__device__ int value[4] = {5, 1, 2, 7};

__global__ void diagonal(int* out) {
  int r = threadIdx.x;
#ifdef FIXED
  out[r] = 0;
#endif
  for (int k = start[r]; k < start[r + 1]; ++k)
    if (column[k] == r) out[r] = value[k];
}

int main() {
  int* d = new int[N];
  int* out;
  //: CSR keeps the values that are not zero, row after row, each with its column. start says where rows begin.
  //: Show: start, column, value, out
  cudaMalloc(&out, N * sizeof(int));
  //: Ask: Thread r walks from start[r] to start[r + 1], looking for column r. Will every thread find it?
  //: Show: start, column, value, out
  //: Say: No. The middle row stores nothing on the diagonal, so its thread never writes.
  //: Show: start, column, value, out
  //: Fixed: An entry that is not stored is zero, so each thread writes that first.
  //: Show: start, column, value, out
  diagonal<<<1, N>>>(out);
  //: Fixed: The diagonal is {output}.
  cudaMemcpy(d, out, N * sizeof(int), cudaMemcpyDeviceToHost);
  for (int r = 0; r < N; ++r)
    //: cudaMalloc does not clear memory. The host prints whatever happened to be there.
    printf("%d ", d[r]);
  cudaFree(out);
  delete[] d;
}
