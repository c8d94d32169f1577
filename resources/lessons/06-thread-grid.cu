//: Title: A 2D grid of threads and its edge
//: About: A grid comes in whole blocks, so it is larger than the matrix. The spare threads must do nothing.
//: Rules: kernel-out-of-bounds, invalid-launch
#define N 3

__global__ void number(int* m) {
  int c = blockIdx.x * blockDim.x + threadIdx.x;
  int r = blockIdx.y * blockDim.y + threadIdx.y;
#ifdef FIXED
  if (r >= N || c >= N) return;
#endif
  m[r * N + c] = 10 * r + c;
}

int main() {
  int m[N][N] = {};
  int* gpu;
  cudaMalloc(&gpu, sizeof m);
  //: A small square matrix goes to the device. One thread will take each cell.
  cudaMemcpy(gpu, m, sizeof m, cudaMemcpyHostToDevice);
  //: Ask: Whole blocks give one row and one column of threads too many. Where will those write?
  //: Say: The spare column runs into the next row, and the spare row runs past the end of the block.
  //: Fixed: Threads outside the matrix return at once. Each cell is written by its own thread only.
  number<<<dim3(2, 2), dim3(2, 2)>>>(gpu);
  cudaFree(gpu);
}
