//: Title: Fragmentation (a model)
//: About: The order of allocations decides where the holes are. This is a model: a real GPU hides most holes by
//: mapping pages, but a memory pool does not.
//: Rules: out-of-memory
//: Memory: 1M
#define KIB 1024

int main() {
  char *scratch, *kept, *big;
#ifndef FIXED
  cudaMalloc(&scratch, 384 * KIB);
  //: This model device has {memory}, and a block must lie in one piece. A lasting block follows a passing one.
  //: Show: map
  cudaMalloc(&kept, 256 * KIB);
#else
  cudaMalloc(&kept, 256 * KIB);
  //: In the same model, the block that lasts is allocated first.
  //: Show: map
  cudaMalloc(&scratch, 384 * KIB);
#endif
  //: Freeing the first leaves a hole.
  //: Show: map
  //: Fixed: What is freed now joins the rest of the free memory.
  //: Show: map
  cudaFree(scratch);
  //: Ask: More than {bytes} is free. Will a block of that size fit?
  //: Show: map
  //: Say: No. The free memory is in two pieces, and neither is large enough.
  //: Show: map
  //: Fixed: The same {bytes} fit.
  //: Show: map
  cudaMalloc(&big, 512 * KIB);
  cudaMemset(big, 0, 512 * KIB);
  cudaFree(big);
  cudaFree(kept);
}
