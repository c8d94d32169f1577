//: Title: Array of structs, struct of arrays
//: About: When a kernel needs one field of every item, keep that field together.
#define N 8

#ifndef FIXED
struct Body { float x, y, z, mass; };

__global__ void weigh(const Body* all, float* out) {
  out[threadIdx.x] = all[threadIdx.x].mass;
}
#else
struct Bodies { float x[N], y[N], z[N], mass[N]; };

__global__ void weigh(const Bodies* all, float* out) {
  out[threadIdx.x] = all->mass[threadIdx.x];
}
#endif

int main() {
#ifndef FIXED
  Body* all;
#else
  Bodies* all;
#endif
  float* out;
  cudaMalloc(&all, N * 4 * sizeof(float));
  cudaMalloc(&out, N * sizeof(float));
  cudaMemset(all, 0, N * 4 * sizeof(float));
  //: Ask: A GPU fetches memory in whole sectors. How much will it fetch for the mass of every body?
  //: Show: all
  //: Say: Everything: {sectors} for the {bytes} that it wants, since the other fields lie in between.
  //: Show: all
  //: Fixed: With each field in an array of its own, the same {bytes} lie in {sectors}.
  //: Show: all
  weigh<<<1, N>>>(all, out);
  cudaFree(out);
  cudaFree(all);
}
