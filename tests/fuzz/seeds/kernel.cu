// Small enough for its PTX to be mutated whole, with debug information.
struct __attribute__((packed)) Packed { char letter; int* place; };
__device__ int table[3] = {1, 2, 3};
__device__ Packed packed = {1, table + 1};
__constant__ double half = 0.5;

extern "C" __global__ void __launch_bounds__(64) k(float2* out, int n) {
  float2 own[2];
  own[n] = out[0];
  if (n > 1) out[n] = own[1];
}
