// SPDX-License-Identifier: MIT
#include "core/buffers/block.h"

#include <cstdio>
#include <cstdlib>

#include "core/buffers/cuda_error.h"
#include "core/buffers/recorder_hooks.h"

namespace memlane::buffers {
namespace {

constexpr std::uint64_t kCacheLine = 64;

void* allocate(Memory memory, std::uint64_t size) {
  void* data = nullptr;
  if (size == 0) return data;
  switch (memory) {
    case Memory::Pageable: data = std::malloc(size); break;
    case Memory::Pinned: check(cudaMallocHost(&data, size), "cudaMallocHost"); break;
    case Memory::Managed: check(cudaMallocManaged(&data, size), "cudaMallocManaged"); break;
    case Memory::Device: check(cudaMalloc(&data, size), "cudaMalloc"); break;
  }
  if (data == nullptr) throw std::bad_alloc();
  return data;
}

}  // namespace

Block::Block(Memory memory, std::uint64_t size) : data_(allocate(memory, size), {memory}) {}

Block Block::pitched(Memory memory, const layout::Region& rows) {
  if (memory != Memory::Device || rows.empty()) {
    const std::uint64_t pitch = (rows.width + kCacheLine - 1) / kCacheLine * kCacheLine;
    Block block(memory, layout::Region{0, pitch, rows.height, rows.depth}.byteCount());
    block.pitch_ = pitch;
    return block;
  }
  cudaPitchedPtr made{};
  if (rows.depth == 1) {
    check(cudaMallocPitch(&made.ptr, &made.pitch, rows.width, rows.height), "cudaMallocPitch");
  } else {
    check(cudaMalloc3D(&made, {rows.width, rows.height, rows.depth}), "cudaMalloc3D");
  }
  Block block;
  block.data_ = {made.ptr, Release{memory}};
  block.pitch_ = made.pitch;
  return block;
}

void Block::annotate(const std::string& name, const layout::Part& part, bool columnMajor) const {
  if (annotateBlock == nullptr || !data_) return;

  annotateBlock(data(), name.c_str(), part.typeName().c_str(), part.region.rowCount(),
                part.region.width / part.elementSize(), pitch_, static_cast<int>(columnMajor));
}

void Block::Release::operator()(void* data) const {
  if (memory == Memory::Pageable) {
    std::free(data);
    return;
  }
  const cudaError_t status = memory == Memory::Pinned ? cudaFreeHost(data) : cudaFree(data);
  if (status != cudaSuccess) std::fprintf(stderr, "a buffer could not be freed: %s\n", cudaGetErrorString(status));
}

}  // namespace memlane::buffers
