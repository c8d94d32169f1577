//: Title: The stack, the heap and stack overflow
//: About: Local arrays live on the stack, which is small. Large ones belong on the heap.
//: Rules: stack-overflow
#include <cstdlib>

#define N (8 << 20)

double* gpu;

//: Ask: A local array lives on the stack. Will one of {sizeof v} fit there?
//: Say: No: the stack is far smaller. The program crashes before it copies anything.
void download() {
#ifndef FIXED
  double v[N];
#else
  double* v = (double*)malloc(N * sizeof(double));
#endif
  //: Fixed: malloc takes the {bytes} from the heap, which has room. The stack holds only a pointer.
  cudaMemcpy(v, gpu, N * sizeof(double), cudaMemcpyDeviceToHost);
#ifdef FIXED
  free(v);
#endif
}

int main() {
  cudaMalloc(&gpu, N * sizeof(double));
  //: The device has no trouble with a block of {bytes}.
  cudaMemset(gpu, 0, N * sizeof(double));
  download();
  cudaFree(gpu);
}
