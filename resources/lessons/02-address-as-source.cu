//: Title: A pointer and its address, as source
//: About: p is where the data is. &p is where the pointer is.
//: Rules: address-of-pointer
#include <cstdlib>

int main() {
  int* v = (int*)malloc(2 * sizeof(int));
  v[0] = 11;
  v[1] = 22;
  int* gpu;
  //: v is a pointer on the stack. The {sizeof *v} that it points to are on the heap.
  //: Show: &v, v, &gpu, gpu
  cudaMalloc(&gpu, 2 * sizeof(int));
#ifndef FIXED
  //: Ask: The source is &v. Which bytes will be copied?
  //: Say: The pointer itself. The device gets the {bytes} of an address, and never sees {v[0]} and {v[1]}.
  cudaMemcpy(gpu, &v, 2 * sizeof(int), cudaMemcpyHostToDevice);
#else
  //: v already is the address of the data. Pass it as it is, and {gpu[0]} and {gpu[1]} arrive.
  cudaMemcpy(gpu, v, 2 * sizeof(int), cudaMemcpyHostToDevice);
#endif
  cudaFree(gpu);
  free(v);
}
