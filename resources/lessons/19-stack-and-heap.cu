//: Title: The stack, the heap and stack overflow
//: About: Local arrays live on the stack, which is small. Large ones belong on the heap.
//: Rules: stack-overflow
#include <cstdlib>

#define BYTES (256 << 20)

void download(const char* gpu) {
#ifndef FIXED
  //: Ask: The function declares a local array of the same size. Where will that go?
  //: Say: On the stack, which is far smaller. The program crashes before it copies anything.
  char image[BYTES];
#else
  //: malloc takes the {bytes} from the heap. The stack holds only the pointer.
  char* image = (char*)malloc(BYTES);
#endif
  //: Fixed: The copy has somewhere to land.
  cudaMemcpy(image, gpu, 1024, cudaMemcpyDeviceToHost);
#ifdef FIXED
  free(image);
#endif
}

int main() {
  char* gpu;
  //: The device has no trouble with a block of {bytes}.
  cudaMalloc(&gpu, BYTES);
  cudaMemset(gpu, 0, 1024);
  download(gpu);
  cudaFree(gpu);
}
