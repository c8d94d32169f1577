//: Title: Indexing with the dimension
//: About: In a declaration, m[ROWS][COLS] is the whole array. Anywhere else it is one element, past the end.
//: Rules: host-out-of-bounds, copy-overrun
#define ROWS 2
#define COLS 3

int main() {
  int m[ROWS][COLS] = {{1, 2, 3}, {4, 5, 6}};
  int* gpu;
  //: The array has {sizeof m}, and its last element is m[ROWS - 1][COLS - 1].
  //: Show: m, gpu
  cudaMalloc(&gpu, sizeof m);
#ifndef FIXED
  //: Ask: The source is written &m[ROWS][COLS], like the declaration. Which bytes will be copied?
  //: Show: m, gpu
  //: Say: None of the array's. That element lies past the end, among the array's neighbours on the stack.
  cudaMemcpy(gpu, &m[ROWS][COLS], sizeof m, cudaMemcpyHostToDevice);
#else
  //: The array starts at &m[0][0], which is also just m.
  cudaMemcpy(gpu, &m[0][0], sizeof m, cudaMemcpyHostToDevice);
#endif
  cudaFree(gpu);
}
