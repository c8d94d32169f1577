//: Title: A __device__ pointer, sized at run time
//: About: The host cannot assign to a __device__ variable. It allocates, and then copies the address there.
//: Rules: symbol-misuse
__device__ int* table;

__global__ void fill() { table[threadIdx.x] = threadIdx.x; }

int main() {
#ifndef FIXED
  //: Ask: The host has only a stand-in for table. Where will cudaMalloc put the new address?
  //: Say: In the stand-in. The real table, on the device, is still null.
  cudaMalloc(&table, 3 * sizeof(int));
#else
  int* block;
  //: Allocate with an ordinary pointer on the host.
  cudaMalloc(&block, 3 * sizeof(int));
  //: Then copy the address itself, all {bytes} of it, into the device's variable. Here the & is right.
  cudaMemcpyToSymbol(table, &block, sizeof block);
#endif
  //: So the kernel follows a null pointer.
  //: Fixed: Now the kernel finds the block through table.
  fill<<<1, 3>>>();
#ifdef FIXED
  cudaFree(block);
#endif
}
