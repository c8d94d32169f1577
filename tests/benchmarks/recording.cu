// Correct workloads on which the cost of recording shows. `recording NAME` prints the seconds that one takes.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string>
#include <vector>

__global__ void halve(float* values, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < count) values[index] *= 0.5f;
}

static void upDown(int count, int passes) {
  std::vector<float> host(count, 3);
  const size_t bytes = count * sizeof(float);
  float* device = nullptr;
  cudaMalloc(&device, bytes);
  for (int pass = 0; pass < passes; ++pass) {
    cudaMemcpy(device, host.data(), bytes, cudaMemcpyHostToDevice);
    halve<<<1, 32>>>(device, count);
    cudaMemcpy(host.data(), device, bytes, cudaMemcpyDeviceToHost);
  }
  cudaFree(device);
}

static void heap() {
  std::vector<void*> blocks(1000);
  for (unsigned i = 0; i < 10'000'000; ++i) {
    void*& block = blocks[i * 7919U % blocks.size()];
    free(block);
    block = malloc(8 + i % 120);
  }
  for (void* block : blocks) free(block);
}

static void hostLoop() {
  std::vector<float> values(1 << 22, 1);
  for (int pass = 0; pass < 25; ++pass) {
    for (size_t i = 1; i < values.size(); ++i) values[i] = 0.5f * (values[i] + values[i - 1]);
  }
  if (values.back() != 1) abort();
}

int main(int, char** arguments) {
  const std::map<std::string, void (*)()> workloads{
      {"million-calls", [] { upDown(256, 333'334); }},
      {"large-copies", [] { upDown(16 << 20, 20); }},
      {"heap", heap},
      {"host-loop", hostLoop},
  };
  cudaFree(nullptr);
  const auto start = std::chrono::steady_clock::now();
  workloads.at(arguments[1])();
  printf("%.3f", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
}
