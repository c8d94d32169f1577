// Programs that each go far in one direction: `extremes KIND SIZE`.
#include <cstdlib>
#include <cstring>
#include <vector>

__global__ void ramp(float* values, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] = 0.37f * (i % 1000);
}

void copyRows(int rows) {
  const size_t width = 60 * sizeof(float);
  std::vector<float> image(60 * rows);
  for (int i = 0; i < 60 * rows; ++i) image[i] = 0.25f * i;
  float* pitched;
  size_t pitch;
  cudaMallocPitch(&pitched, &pitch, width, rows);
  cudaMemcpy2D(pitched, pitch, image.data(), width, width, rows, cudaMemcpyHostToDevice);
  cudaMemcpy2D(image.data(), width, pitched, pitch, width, rows, cudaMemcpyDeviceToHost);
  cudaFree(pitched);
}

void hugeBlock(size_t mebibytes) {
  float* field;
  float first[16];
  cudaMalloc(&field, mebibytes << 20);
  ramp<<<4096, 256>>>(field, 1 << 20);
  cudaMemcpy(first, field, sizeof first, cudaMemcpyDeviceToHost);
  cudaFree(field);
}

void manyBlocks(int count) {
  std::vector<float*> rows(count);
  float row[32] = {};
  for (float*& block : rows) cudaMalloc(&block, sizeof row);
  cudaMemcpy(rows[count / 2], row, sizeof row, cudaMemcpyHostToDevice);
  cudaMemcpy(row, rows[count / 2], sizeof row, cudaMemcpyDeviceToHost);
  for (float* block : rows) cudaFree(block);
}

void manySteps(int count) {
  float state[16] = {};
  float* onDevice;
  cudaMalloc(&onDevice, sizeof state);
  for (int pass = 0; pass < count / 2; ++pass) {
    state[pass % 16] = pass;
    cudaMemcpy(onDevice, state, sizeof state, cudaMemcpyHostToDevice);
    cudaMemcpy(state, onDevice, sizeof state, cudaMemcpyDeviceToHost);
  }
  cudaFree(onDevice);
}

int main(int, char** words) {
  const int size = atoi(words[2]);
  if (strcmp(words[1], "copy") == 0) copyRows(size);
  if (strcmp(words[1], "huge") == 0) hugeBlock(size);
  if (strcmp(words[1], "blocks") == 0) manyBlocks(size);
  if (strcmp(words[1], "steps") == 0) manySteps(size);
}
