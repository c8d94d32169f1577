// Built with --default-stream per-thread. The .txt beside it states what the emulated device does.
#include <thread>

#include "facts.h"

__device__ int offset;
__global__ void add(int* p) { *p += offset; }

int main() {
  int *theirs = pinned<int>(1), *mine = pinned<int>(1);
  const int five = 5;
  cudaMemcpyToSymbol(offset, &five, sizeof five);
  const auto compute = [](int* result) {
    int* p = device<int>(1);
    add<<<1, 1>>>(p);
    cudaMemcpyAsync(result, p, sizeof *p, cudaMemcpyDeviceToHost);
  };
  std::thread(compute, theirs).join();
  compute(mine);
  fact("waiting for the default stream waits for this thread's alone", [=] {
    say(cudaStreamSynchronize(nullptr)), printf(" %d %d", *mine, *theirs);
    say(cudaDeviceSynchronize()), printf(" %d", *theirs);
  });
}
