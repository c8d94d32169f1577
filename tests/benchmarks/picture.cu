// The programs whose pictures are timed. The argument picks one.
#include <cstring>
#include <vector>

__global__ void ramp(float* values, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] = 0.37f * (i % 1000);
}

void copyRows() {
  static float image[64][60];
  for (int i = 0; i < 64 * 60; ++i) image[i / 60][i % 60] = 0.25f * i;
  float* pitched;
  size_t pitch;
  cudaMallocPitch(&pitched, &pitch, sizeof image[0], 64);
  cudaMemcpy2D(pitched, pitch, image, sizeof image[0], sizeof image[0], 64, cudaMemcpyHostToDevice);
  cudaMemcpy2D(image, sizeof image[0], pitched, pitch, sizeof image[0], 64, cudaMemcpyDeviceToHost);
  cudaFree(pitched);
}

void hugeBlock() {
  float* field;
  float first[16];
  cudaMalloc(&field, size_t{1} << 30);
  ramp<<<4096, 256>>>(field, 1 << 20);
  cudaMemcpy(first, field, sizeof first, cudaMemcpyDeviceToHost);
  cudaFree(field);
}

void manyBlocks() {
  std::vector<float*> rows(10000);
  float row[32] = {};
  for (float*& block : rows) cudaMalloc(&block, sizeof row);
  cudaMemcpy(rows[5000], row, sizeof row, cudaMemcpyHostToDevice);
  cudaMemcpy(row, rows[5000], sizeof row, cudaMemcpyDeviceToHost);
  for (float* block : rows) cudaFree(block);
}

void manySteps() {
  float state[16] = {};
  float* onDevice;
  cudaMalloc(&onDevice, sizeof state);
  for (int pass = 0; pass < 500000; ++pass) {
    state[pass % 16] = pass;
    cudaMemcpy(onDevice, state, sizeof state, cudaMemcpyHostToDevice);
    cudaMemcpy(state, onDevice, sizeof state, cudaMemcpyDeviceToHost);
  }
  cudaFree(onDevice);
}

int main(int, char** words) {
  if (strcmp(words[1], "copy") == 0) copyRows();
  if (strcmp(words[1], "huge") == 0) hugeBlock();
  if (strcmp(words[1], "blocks") == 0) manyBlocks();
  if (strcmp(words[1], "steps") == 0) manySteps();
}
