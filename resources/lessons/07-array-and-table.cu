//: Title: T[R][C] is not T**
//: About: Both are indexed m[r][c], but one is a block of values and the other a table of pointers.
//: Rules: jagged-as-flat

#ifndef FIXED
__global__ void bump(long** m) { m[threadIdx.x][0] += 1; }
#else
__global__ void bump(long (*m)[2]) { m[threadIdx.x][0] += 1; }
#endif

int main() {
  long m[2][2] = {{16, 32}, {48, 64}};
#ifndef FIXED
  long** gpu;
#else
  long (*gpu)[2];
#endif
  cudaMalloc(&gpu, sizeof m);
  //: Ask: m is one block of values, with no pointer in it. What will a long** make of them?
  //: Say: It takes each value for the address of a row. A kernel that follows {m[0][0]} as an address fails.
  //: Fixed: A pointer to whole rows knows their length, so m[r][c] is arithmetic and follows no pointer.
  cudaMemcpy(gpu, m, sizeof m, cudaMemcpyHostToDevice);
  //: Fixed: The kernel reaches the first cell of each row.
  bump<<<1, 2>>>(gpu);
  cudaFree(gpu);
}
