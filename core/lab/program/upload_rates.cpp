// SPDX-License-Identifier: MIT
#include <array>
#include <chrono>
#include <cstdio>
#include <cstring>

#include "core/buffers/copy.h"
#include "core/buffers/cuda_error.h"
#include "core/lab/program/experiments.h"

namespace memlane::lab {
namespace {

using buffers::Buffer;
using buffers::Memory;
using layout::Kind;

double gigabytesPerSecond(Buffer& device, const Buffer& host) {
  std::array<double, 5> rates{};
  for (double& rate : rates) {
    const auto start = std::chrono::steady_clock::now();
    copy(device, host);
    buffers::check(cudaDeviceSynchronize(), "cudaDeviceSynchronize");
    const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
    rate = static_cast<double>(host.layout().part(0).size()) / taken.count();
  }
  std::ranges::sort(rates);
  return rates[rates.size() / 2];
}

}  // namespace

void printUploadRates() {
  const layout::Shape shape{layout::Element::Float, 4096, 4000};
  for (const Memory memory : {Memory::Pinned, Memory::Pageable}) {
    const Buffer host("host", memory, Kind::Flat, shape);
    std::memset(host.part(0), 1, host.layout().part(0).size());
    for (const Kind kind : {Kind::Flat, Kind::Pitched, Kind::Jagged}) {
      Buffer device("device", Memory::Device, kind, shape);
      std::printf("%s\t%.1f\n", wayOf(kind, memory).c_str(), gigabytesPerSecond(device, host));
    }
  }
}

}  // namespace memlane::lab
