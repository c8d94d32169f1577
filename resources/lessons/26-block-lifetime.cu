//: Title: The life of a block
//: About: cudaFree ends a block, but leaves every pointer to it as it was.
//: Rules: use-after-free, invalid-free, leak
__global__ void fill(int* v) { v[threadIdx.x] = 7 + threadIdx.x; }

int main() {
  int v[2] = {};
  int* gpu;
  cudaMalloc(&gpu, sizeof v);
  //: The kernel leaves its result in the block.
  fill<<<1, 2>>>(gpu);
#ifndef FIXED
  //: cudaFree gives the block back. The pointer still holds its address.
  cudaFree(gpu);
  //: Ask: The copy uses that address. What will it find there?
  //: Say: No block. The copy is refused; had the address been reused, it would fetch someone else's data.
  cudaMemcpy(v, gpu, sizeof v, cudaMemcpyDeviceToHost);
#else
  //: Fetch the result while the block lives.
  cudaMemcpy(v, gpu, sizeof v, cudaMemcpyDeviceToHost);
  //: Free it after its last use, once, and with the call that matches its allocation.
  cudaFree(gpu);
#endif
}
