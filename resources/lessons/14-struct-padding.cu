//: Title: Padding in a struct
//: About: A struct is larger than its fields, because each field starts at a multiple of its own size.
//: Rules: size-mismatch, misaligned-access
#include <cstdio>

struct Item { char tag; double mass; };

__global__ void fill(Item* item) { *item = {'a', 2.5}; }

int main() {
  Item item = {};
  Item* gpu;
  //: A char and a double take {bytes}, because padding moves the double to a multiple of its size.
  cudaMalloc(&gpu, sizeof(Item));
  fill<<<1, 1>>>(gpu);
#ifndef FIXED
  //: Ask: The size is the sum of the fields, {bytes}. Will the mass arrive?
  //: Say: Only one byte of it. The rest of the copy went on the padding, and the mass prints as {output}.
  cudaMemcpy(&item, gpu, sizeof(char) + sizeof(double),
             cudaMemcpyDeviceToHost);
#else
  //: sizeof counts the padding too: {bytes}. The mass prints as {output}.
  cudaMemcpy(&item, gpu, sizeof(Item), cudaMemcpyDeviceToHost);
#endif
  printf("%.1f\n", item.mass);
  cudaFree(gpu);
}
