// Each LOOK_AT marks, by the size of its copy, a place and a variable that resolver_test.cpp looks at.
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

namespace physics {
struct Base {
  int id;
};
struct Body : Base {
  float3 position;
  Body* next;
  const double* masses[2];
};
Body earth;

__global__ void __launch_bounds__(64) step(Body* bodies,  // in place
                                           float (*forces)[4], size_t count) {}
}  // namespace physics

__constant__ float weights[4];

template <class T>
__global__ void fill(T* cells, T value) {}

#define LOOK_AT(place, address) cudaMemcpy(target, address, place, cudaMemcpyHostToDevice)
char* target;

__attribute__((always_inline)) inline void inlined(int depth) {
  short inner[8] = {};
  LOOK_AT(1, inner);
}

void sized(int rows, int columns, std::vector<float>& samples) {
  double grid[rows][columns];
  grid[0][0] = 0;
  LOOK_AT(2, grid);
  [[maybe_unused]] int later = 0;
  samples[0] = 1;
}

void aligned() {
  static long calls[2];
  alignas(64) char line[64] = {};
  LOOK_AT(3, line);
  LOOK_AT(4, calls);
}

int main() {
  cudaMalloc(&target, 64);
  std::vector<float> samples(100);
  inlined(1);
  sized(3, 5, samples);
  aligned();
  const auto lambda = [&](int factor) {
    float captured[4] = {};
    LOOK_AT(5, captured);
  };
  lambda(2);
  LOOK_AT(6, samples.data());
  physics::step<<<1, 1>>>(nullptr, nullptr, 0);
  fill<<<1, 1>>>(target, 'x');
  cudaMemcpyToSymbol(weights, samples.data(), sizeof weights);
  printf("%d\n", physics::earth.id);
  cudaFree(target);
}
