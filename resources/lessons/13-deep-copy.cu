//: Title: The deep copy of a struct
//: About: Copying a struct copies its pointers, not what they point to.
//: Rules: host-pointer-on-device
struct List { int* v; long n; };

__global__ void twice(List* list) { list->v[threadIdx.x] *= 2; }

int main() {
  int v[2] = {3, 4};
  List list = {v, 2};
  List* gpu;
  cudaMalloc(&gpu, sizeof list);
#ifdef FIXED
  cudaMalloc(&list.v, sizeof v);
  //: First the values get a block of their own on the device.
  cudaMemcpy(list.v, v, sizeof v, cudaMemcpyHostToDevice);
#endif
  //: The struct's {bytes} go to the device, exactly as they are.
  //: Fixed: Then the struct goes, and the pointer in it now leads to device memory.
  cudaMemcpy(gpu, &list, sizeof list, cudaMemcpyHostToDevice);
  //: Ask: The kernel follows list->v. Where does that pointer lead?
  //: Say: Back to the host's stack, which the device cannot reach. The values were never copied.
  //: Fixed: The kernel follows both pointers, and never leaves the device.
  twice<<<1, 2>>>(gpu);
#ifdef FIXED
  cudaFree(list.v);
#endif
  cudaFree(gpu);
}
