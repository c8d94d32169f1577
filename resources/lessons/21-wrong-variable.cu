//: Title: Allocating into the wrong variable
//: About: A line that is copied and half edited allocates one pointer twice, and the other never.
//: Rules: unallocated-pointer, leak
int main() {
  int v[2] = {8, 9};
  int *a = nullptr, *b = nullptr;
  //: The first block goes to a.
  cudaMalloc(&a, sizeof v);
#ifndef FIXED
  //: Ask: This line was copied from the one above. Which pointer gets the second block?
  //: Say: a again. Nothing points to the first block any more, and b is still null.
  cudaMalloc(&a, sizeof v);
#else
  //: Each pointer gets a block of its own.
  cudaMalloc(&b, sizeof v);
#endif
  //: The mistake shows only here, where the copy to b is refused.
  //: Fixed: Now the copy has somewhere to go.
  cudaMemcpy(b, v, sizeof v, cudaMemcpyHostToDevice);
  cudaFree(a);
  cudaFree(b);
}
