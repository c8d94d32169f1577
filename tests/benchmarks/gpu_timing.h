#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <vector>

#include "core/buffers/cuda_error.h"

namespace memlane::benchmarks {

/// Prints the GPU's name, or that there is none.
inline bool announceGpu() {
  cudaDeviceProp properties{};
  const bool present = cudaGetDeviceProperties(&properties, 0) == cudaSuccess;
  std::puts(present ? properties.name : "skipped: this benchmark needs a GPU");
  return present;
}

/// The median microseconds of each rival, with launch and wait. They take turns, so that drift affects all alike, and
/// each runs once unmeasured before each turn, so that none inherits another's cache.
inline std::vector<double> race(int turns, const std::vector<std::function<void()>>& rivals) {
  const auto time = [](const std::function<void()>& work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    buffers::check(cudaDeviceSynchronize(), "the work being timed");
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
  };
  std::vector<std::vector<double>> times(rivals.size());
  for (int turn = 0; turn < turns; ++turn) {
    for (std::size_t rival = 0; rival < rivals.size(); ++rival) {
      time(rivals[rival]);
      times[rival].push_back(time(rivals[rival]));
    }
  }
  std::vector<double> medians;
  for (auto& taken : times) {
    std::ranges::sort(taken);
    medians.push_back(taken[taken.size() / 2]);
  }
  return medians;
}

}  // namespace memlane::benchmarks
