//: Title: Padding in a struct
//: About: A struct is larger than its fields, because each field starts at a multiple of its own size.
//: Rules: misaligned-access
struct Item { char tag; double mass; };

__global__ void twice(Item* item) {
#ifndef FIXED
  double* mass = (double*)((char*)item + sizeof(char));
#else
  double* mass = &item->mass;
#endif
  *mass *= 2;
}

int main() {
  Item item = {'a', 2.5};
  Item* gpu;
  cudaMalloc(&gpu, sizeof item);
  //: A char and a double take {bytes}. Padding moves the double to a multiple of its size.
  cudaMemcpy(gpu, &item, sizeof item, cudaMemcpyHostToDevice);
  //: Ask: The kernel expects the mass straight after the tag. What will it find there?
  //: Say: Padding. And a GPU refuses to read a double from an address that is not a multiple of its size.
  //: Fixed: Leave offsets and sizes to the compiler, which knows the padding. The mass doubles.
  twice<<<1, 1>>>(gpu);
  cudaFree(gpu);
}
