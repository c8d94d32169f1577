// A correct program whose host code does what could trip a recorder up.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <future>
#include <new>
#include <vector>

// Its blocks are not malloc's, so releasing one with another operator delete goes wrong.
#ifndef __CUDA_ARCH__
void* operator new(size_t size) {
  char* block = static_cast<char*>(malloc(size + 16));
  if (block == nullptr) throw std::bad_alloc();
  return block + 16;
}
void operator delete(void* block) noexcept { free(block != nullptr ? static_cast<char*>(block) - 16 : nullptr); }
#endif

struct Pair {
  float weight;
  int count;
};

struct Global {
  Global() { cudaMalloc(&values, 16 * sizeof(float)); }
  ~Global() { cudaFree(values); }
  float* values;
} global;

__global__ void fillSome(Pair* pairs, float* values) {
  pairs[threadIdx.x] = {1, 1};
  if (threadIdx.x > 0 && threadIdx.x < 15) values[threadIdx.x] = 2;
}

int main(int count, char**) {
  try {
    printf("%p", new char[static_cast<size_t>(count) << 50]);
  } catch (const std::bad_alloc&) {
    if (system("exit 0") != 0) return 1;
  }
  Pair* pairs = nullptr;
  cudaMalloc(&pairs, 32 * sizeof(Pair));
  fillSome<<<1, 16>>>(pairs, global.values);

  std::vector<Pair> halfWritten(32);
  std::async([&] { cudaMemcpy(halfWritten.data(), pairs, 32 * sizeof(Pair), cudaMemcpyDeviceToHost); }).get();
  std::reverse(halfWritten.begin(), halfWritten.end());

  float values[16];
  cudaMemcpy(values, global.values, sizeof values, cudaMemcpyDeviceToHost);
  values[0] = values[15] = 0;
  float total = halfWritten.back().weight;
  for (const float value : values) total += value;
  printf("%g\n", total);
  cudaFree(pairs);
}
