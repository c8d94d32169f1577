// program KERNEL N DIMENSIONS: runs one kernel over N elements, or N by N.
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

#include "kernels.cl"

int main(int, char** argv) {
  const std::map<std::string, decltype(&add)> kernels{
      {"add", add}, {"product", product}, {"reduction", reduction}, {"stencil", stencil}, {"mandelbrot", mandelbrot}};
  const int n = atoi(argv[2]);
  const bool square = atoi(argv[3]) == 2;
  std::vector<float> values(square ? n * n : n, 1);
  const size_t bytes = values.size() * sizeof(float);

  float *a, *b, *c;
  for (float** block : {&a, &b, &c}) cudaMalloc(block, bytes);
  for (float* input : {a, b}) cudaMemcpy(input, values.data(), bytes, cudaMemcpyHostToDevice);
  kernels.at(argv[1])<<<square ? dim3(n / 16, n / 16) : dim3(n / 256), square ? dim3(16, 16) : dim3(256)>>>(a, b, c, n);
  cudaMemcpy(values.data(), c, bytes, cudaMemcpyDeviceToHost);
  printf("%g\n", values[0]);
  for (float* block : {a, b, c}) cudaFree(block);
}
