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
  //: Ask: The struct goes to the device. Where will the pointer in that copy lead?
  //: Say: Back to the host. The copy takes the struct's {bytes} as they are, and the values stay behind.
  //: Fixed: Then the struct goes, and the pointer in it now leads to device memory.
  cudaMemcpy(gpu, &list, sizeof list, cudaMemcpyHostToDevice);
  //: The kernel follows that pointer, to memory that the device cannot reach.
  //: Fixed: The kernel follows both pointers, and never leaves the device.
  twice<<<1, 2>>>(gpu);
#ifdef FIXED
  cudaFree(list.v);
#endif
  cudaFree(gpu);
}
