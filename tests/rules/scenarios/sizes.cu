// Sizes, types, rows and pitches that do not agree.
#include "scenario.cuh"

__global__ void increment(float* data, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] += 1;
}

SCENARIO(vectorOfVectors) {
  std::vector<std::vector<float>> grid(4, std::vector<float>(6));
  float* d;
  cudaMalloc(&d, 24 * sizeof(float));
  cudaMemcpy(d, grid.data(), 24 * sizeof(float), cudaMemcpyHostToDevice);  // finds jagged-as-flat: grid
  cudaFree(d);
}

SCENARIO(firstRowAsWholeMatrix) {
  float* rows[3];
  for (float*& row : rows) row = new float[5]();
  float* d;
  cudaMalloc(&d, 15 * sizeof(float));
  cudaMemcpy(d, rows[0], 15 * sizeof(float), cudaMemcpyHostToDevice);  // finds jagged-as-flat: rows
  cudaFree(d);
}

__global__ void clearRows(float** rows) { rows[threadIdx.x][0] = 0; }
SCENARIO(tableOfHostRows) {
  float *rows[2] = {new float[3], new float[3]}, **d;
  cudaMalloc(&d, sizeof rows);
  cudaMemcpy(d, rows, sizeof rows, cudaMemcpyHostToDevice);  // finds jagged-as-flat: rows
  clearRows<<<1, 2>>>(d);
  cudaDeviceSynchronize();
}

SCENARIO(flatMatrixAsTable) {
  float matrix[2][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}}, **d;
  cudaMalloc(&d, sizeof matrix);
  cudaMemcpy(d, matrix, sizeof matrix, cudaMemcpyHostToDevice);  // finds jagged-as-flat: matrix
  clearRows<<<1, 2>>>(d);
  cudaDeviceSynchronize();
}

SCENARIO(downloadWithoutSizeof) {
  const int n = 256;
  std::vector<float> host(n);
  float* d;
  cudaMalloc(&d, n * sizeof(float));
  cudaMemset(d, 0, n * sizeof(float));
  cudaMemcpy(host.data(), d, n, cudaMemcpyDeviceToHost);  // finds size-mismatch: host
  // fix: cudaMemcpy(host.data(), d, n * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(d);
}

void upload(float* device, const float* host) {
  cudaMemcpy(device, host, sizeof(host), cudaMemcpyHostToDevice);  // finds size-mismatch: sizeof(host) samples
}
SCENARIO(sizeofPointer) {
  float samples[32] = {}, *d;
  cudaMalloc(&d, sizeof samples);
  upload(d, samples);
  increment<<<1, 32>>>(d, 32);
  cudaFree(d);
}

SCENARIO(oneSizeWithoutSizeofForAll) {
  const int n = 128;
  const size_t size = n;
  float host[n] = {}, *d;
  cudaMalloc(&d, size);  // finds size-mismatch: d
  cudaMemcpy(d, host, size, cudaMemcpyHostToDevice);
  increment<<<1, n>>>(d, n);
  cudaMemcpy(host, d, size, cudaMemcpyDeviceToHost);
  cudaFree(d);
}

SCENARIO(outputWithoutSizeof) {
  float* out;
  cudaMalloc(&out, 200);  // finds size-mismatch: out
  increment<<<2, 128>>>(out, 200);
  cudaFree(out);
}

SCENARIO(mallocWithoutSizeof) {
  const int n = 20;
  int* counts = (int*)malloc(n);  // finds size-mismatch: counts
  // fix: malloc(n * sizeof(int))
  for (int i = 0; i < n; ++i) counts[i] = i;
  free(counts);
}

SCENARIO(memsetWithoutSizeof) {
  const int n = 64;
  float* sums;
  cudaMalloc(&sums, n * sizeof(float));
  cudaMemset(sums, 0, n);  // finds size-mismatch: sums
  // fix: cudaMemset(sums, 0, n * sizeof(float));
  increment<<<1, n>>>(sums, n);
  cudaFree(sums);
}

SCENARIO(doublesIntoFloats) {
  double host[16] = {1.5};
  float* d;
  cudaMalloc(&d, 16 * sizeof(float));
  cudaMemcpy(d, host, 16 * sizeof(float), cudaMemcpyHostToDevice);  // finds type-mismatch: double float
  increment<<<1, 16>>>(d, 16);
  cudaMemcpy(host, d, 16 * sizeof(float), cudaMemcpyDeviceToHost);
  cudaFree(d);
}

SCENARIO(lastPieceTooLong) {
  float host[100] = {}, *d;
  cudaMalloc(&d, 128 * sizeof(float));
  cudaMemset(d, 0, 128 * sizeof(float));
  for (int first = 0; first < 100; first += 3) {
    cudaMemcpy(&d[first], &host[first], 3 * sizeof(float), cudaMemcpyHostToDevice);  // finds copy-overrun: host
  }
  cudaFree(d);
}

SCENARIO(offsetIntoTheNextBlock) {
  float host[4] = {}, *first, *second;
  cudaMalloc(&first, 512);
  cudaMalloc(&second, 512);
  cudaMemcpy(first + 128, host, sizeof host, cudaMemcpyHostToDevice);  // finds copy-overrun: first
  cudaFree(first);
  cudaFree(second);
}

__constant__ float weights[4];
SCENARIO(symbolTooSmall) {
  const float host[5] = {};
  cudaMemcpyToSymbol(weights, host, sizeof host);  // finds copy-overrun: weights
}

SCENARIO(swappedPitchesOfVector) {
  const int rows = 7, columns = 9;
  std::vector<float> image(rows * columns);
  float* d;
  size_t pitch, width = columns * sizeof(float);
  CHECK(cudaMallocPitch(&d, &pitch, width, rows));
  CHECK(cudaMemcpy2D(d, width, image.data(), pitch, width, rows, cudaMemcpyHostToDevice));  // finds pitch-mismatch: swapped image
  // fix: cudaMemcpy2D(d, pitch, image.data(), width, width, rows, cudaMemcpyHostToDevice)
}

SCENARIO(devicePitchOnBothSides) {
  float* image = new float[7 * 9]();
  float* d;
  size_t pitch, width = 9 * sizeof(float);
  cudaMallocPitch(&d, &pitch, width, 7);
  cudaMemcpy2D(d, pitch, image, pitch, width, 7, cudaMemcpyHostToDevice);  // finds pitch-mismatch: image
  // fix: cudaMemcpy2D(d, pitch, image, width, width, 7, cudaMemcpyHostToDevice);
  cudaFree(d);
}

SCENARIO(widthInElements) {
  const int rows = 4, columns = 12;
  float image[rows][columns] = {}, *d;
  size_t pitch;
  cudaMallocPitch(&d, &pitch, columns * sizeof(float), rows);
  cudaMemcpy2D(d, pitch, image, sizeof image[0], columns, rows, cudaMemcpyHostToDevice);  // finds pitch-mismatch: width
  // fix: cudaMemcpy2D(d, pitch, image, sizeof image[0], columns * sizeof(float), rows, cudaMemcpyHostToDevice);
  cudaFree(d);
}

SCENARIO(pitchedWidthInElements) {
  float image[4][12] = {}, *d;
  size_t pitch;
  cudaMallocPitch(&d, &pitch, 12, 4);  // finds pitch-mismatch: d
  // fix: cudaMallocPitch(&d, &pitch, 12 * sizeof(float), 4);
  cudaMemcpy2D(d, pitch, image, sizeof image[0], sizeof image[0], 4, cudaMemcpyHostToDevice);
  cudaFree(d);
}

__global__ void fillDensely(float* grid, int columns) {
  grid[blockIdx.x * columns + threadIdx.x] = 1;  // finds pitch-mismatch: grid pitch
}
SCENARIO(kernelIgnoresPitch) {
  float result[6][10], *d;
  size_t pitch;
  cudaMallocPitch(&d, &pitch, sizeof result[0], 6);
  fillDensely<<<6, 10>>>(d, 10);
  cudaMemcpy2D(result, sizeof result[0], d, pitch, sizeof result[0], 6, cudaMemcpyDeviceToHost);
  printf("%g\n", result[5][9]);
  cudaFree(d);
}

SCENARIO(memsetValues) {
  float* ones;
  int* largest;
  cudaMalloc(&ones, 64);
  cudaMalloc(&largest, 64);
  cudaMemset(ones, 1.0f, 64);           // finds memset-value: ones
  cudaMemset(largest, 2147483647, 64);  // finds memset-value: largest -1
  cudaFree(ones);
  cudaFree(largest);
}

__constant__ float filterTaps[5][5];
SCENARIO(symbolCopiedInElements) {
  float taps[25] = {};
  cudaMemcpyToSymbol(filterTaps, taps, 25);  // finds size-mismatch: filterTaps
  // fix: cudaMemcpyToSymbol(filterTaps, taps, 25 * sizeof(float));
}
