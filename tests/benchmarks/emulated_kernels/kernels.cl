// The benchmark's kernels, written once for both CUDA and OpenCL. All take the same parameters.
#ifdef __OPENCL_VERSION__
#define KERNEL(name) kernel void name(global const float* a, global const float* b, global float* c, int n)
#define SHARED local
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define THREAD_X (int)get_local_id(0)
#define BLOCK_X (int)get_group_id(0)
#define GLOBAL_X (int)get_global_id(0)
#define GLOBAL_Y (int)get_global_id(1)
#else
#define KERNEL(name) __global__ void name(const float* a, const float* b, float* c, int n)
#define SHARED __shared__
#define BARRIER() __syncthreads()
#define THREAD_X threadIdx.x
#define BLOCK_X blockIdx.x
#define GLOBAL_X (blockIdx.x * blockDim.x + threadIdx.x)
#define GLOBAL_Y (blockIdx.y * blockDim.y + threadIdx.y)
#endif

KERNEL(add) {
  const int i = GLOBAL_X;
  if (i < n) c[i] = a[i] + b[i];
}

KERNEL(product) {
  const int row = GLOBAL_Y;
  const int column = GLOBAL_X;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

KERNEL(reduction) {
  SHARED float sums[256];
  const int t = THREAD_X;
  sums[t] = a[GLOBAL_X];
  BARRIER();
  for (int step = 128; step > 0; step /= 2) {
    if (t < step) sums[t] += sums[t + step];
    BARRIER();
  }
  if (t == 0) c[BLOCK_X] = sums[0];
}

KERNEL(stencil) {
  const int x = GLOBAL_X;
  const int y = GLOBAL_Y;
  const int i = y * n + x;
  const bool inside = x > 0 && y > 0 && x < n - 1 && y < n - 1;
  c[i] = inside ? 0.25F * (a[i - 1] + a[i + 1] + a[i - n] + a[i + n] - b[i]) : a[i];
}

KERNEL(mandelbrot) {
  const float real = 3.0F * GLOBAL_X / n - 2;
  const float imaginary = 3.0F * GLOBAL_Y / n - 1.5F;
  float x = 0;
  float y = 0;
  int steps = 0;
  for (; steps < 100 && x * x + y * y < 4; ++steps) {
    const float next = x * x - y * y + real;
    y = 2 * x * y + imaginary;
    x = next;
  }
  c[GLOBAL_Y * n + GLOBAL_X] = steps;
}
