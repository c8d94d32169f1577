// buffers::copy beside the bare CUDA calls on the same memory, for 4096 x 4000 floats.
#include <cstring>

#include "core/buffers/copy.h"
#include "tests/benchmarks/gpu_timing.h"

namespace memlane::benchmarks {
namespace {

using buffers::Buffer;
using buffers::Memory;
using layout::Kind;

constexpr std::size_t kRows = 4096;
constexpr std::size_t kColumns = 4000;
constexpr std::size_t kWidth = kColumns * sizeof(float);

cudaError_t bareUpload(const Buffer& device, const std::byte* host) {
  if (device.layout().kind() == Kind::Flat)
    return cudaMemcpy(device.part(0), host, kRows * kWidth, cudaMemcpyHostToDevice);
  if (device.layout().kind() == Kind::Pitched) {
    return cudaMemcpy2D(device.part(0), device.layout().pitch(), host, kWidth, kWidth, kRows, cudaMemcpyHostToDevice);
  }
  for (std::size_t row = 0; row < kRows; ++row) {
    cudaMemcpy(device.part(1 + row), host + (row * kWidth), kWidth, cudaMemcpyHostToDevice);
  }
  return cudaGetLastError();
}

void measure(Memory memory, Kind kind) {
  const layout::Shape shape{layout::Element::Float, kRows, kColumns};
  const Buffer host("host", memory, Kind::Flat, shape);
  Buffer device("device", Memory::Device, kind, shape);
  std::memset(host.part(0), 1, kRows * kWidth);
  const auto times = race(11, {[&] { buffers::check(bareUpload(device, host.part(0)), "the bare copy"); },
                               [&] { buffers::copy(device, host); }});
  std::printf("%-8s to %-7s: bare %5.1f GB/s, memlane %5.1f GB/s, %+.1f%% time\n",
              memory == Memory::Pinned ? "pinned" : "pageable", std::string(infoOf(kind).name).c_str(),
              kRows * kWidth / times[0] / 1e3, kRows * kWidth / times[1] / 1e3, 100 * ((times[1] / times[0]) - 1));
}

}  // namespace
}  // namespace memlane::benchmarks

int main() {
  using namespace memlane::benchmarks;
  if (!announceGpu()) return 0;
  for (const Memory memory : {Memory::Pinned, Memory::Pageable}) {
    for (const Kind kind : {Kind::Flat, Kind::Pitched, Kind::Jagged}) measure(memory, kind);
  }
}
