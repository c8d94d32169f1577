// SPDX-License-Identifier: MIT
#include "core/record/cupti/checks/context_gpu.h"

#include <array>
#include <new>

#include "core/record/address.h"
#include "core/record/cupti/driver.h"

namespace memlane::record::cupti {
namespace {

/// Lies unmapped on either side, so that a stray access of the program's does not land in the checks' memory.
constexpr std::uint64_t kMargin = 1024 * kMiB;
constexpr std::uint64_t kGrowth = 8 * kMiB;
constexpr std::uint64_t kShareOfDevice = 16;

}  // namespace

ContextGpu::ContextGpu() {
  driver.currentDevice(&device_);
  issued(driver.createStream(&stream_, CU_STREAM_NON_BLOCKING));
  issued(api.cuEventCreate(&done_, CU_EVENT_DISABLE_TIMING));
  std::size_t capacity = 0;
  driver.deviceMemory(&capacity, device_);
  CUdeviceptr start = 0;
  const std::uint64_t size = roundUp(capacity / kShareOfDevice, kGrowth) + 2 * kMargin;
  if (api.cuMemAddressReserve(&start, size, 0, 0, 0) == CUDA_SUCCESS) reserved_ = {start, size};
  mapped_ = {start + kMargin, 0};
}

ContextGpu::~ContextGpu() {
  if (mapped_.size != 0) api.cuMemUnmap(mapped_.address, mapped_.size);
  if (reserved_.size != 0) api.cuMemAddressFree(reserved_.address, reserved_.size);
}

std::optional<Range> ContextGpu::grow(std::uint64_t size) {
  const Range added{mapped_.end(), roundUp(size, kGrowth)};
  std::size_t free = 0;
  std::size_t total = 0;
  api.cuMemGetInfo_v2(&free, &total);
  if (added.end() + kMargin > reserved_.end() || added.size > free / 4) return std::nullopt;
  const CUmemAllocationProp properties{.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                       .location = {CU_MEM_LOCATION_TYPE_DEVICE, device_}};
  CUmemGenericAllocationHandle memory = 0;
  if (api.cuMemCreate(&memory, added.size, &properties, 0) != CUDA_SUCCESS) return std::nullopt;
  const bool isMapped = api.cuMemMap(added.address, added.size, 0, memory, 0) == CUDA_SUCCESS;
  api.cuMemRelease(memory);  // the mapping keeps it
  if (!isMapped) return std::nullopt;
  mapped_.size += added.size;
  const CUmemAccessDesc access{properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  return api.cuMemSetAccess(added.address, added.size, &access, 1) == CUDA_SUCCESS ? std::optional(added)
                                                                                   : std::nullopt;
}

gpu_checks::FaultLog* ContextGpu::createLog() {
  void* memory = nullptr;
  if (driver.allocatePinned(&memory, sizeof(gpu_checks::FaultLog), CU_MEMHOSTALLOC_DEVICEMAP) != CUDA_SUCCESS)
    return nullptr;
  return new (memory) gpu_checks::FaultLog;
}

// The driver has copied pageable bytes away by the time that it returns.
void ContextGpu::upload(Address destination, std::span<const std::byte> bytes) {
  issued(api.cuMemcpyHtoDAsync_v2(destination, bytes.data(), bytes.size(), stream_));
}

void ContextGpu::clear(Range range) { issued(api.cuMemsetD8Async(range.address, 0, range.size, stream_)); }

void ContextGpu::mark(Address words, const gpu_checks::Rows& rows) {
  constexpr unsigned kThreads = 256;
  const unsigned blocks = std::min<std::uint64_t>(rows.wordsInRow() * rows.count / kThreads + 1, 4096);
  std::array<void*, 2> arguments{&words, const_cast<gpu_checks::Rows*>(&rows)};
  issued(api.cuLaunchKernel(marking_, blocks, 1, 1, kThreads, 1, 1, 0, stream_, arguments.data(), nullptr));
}

bool ContextGpu::download(Address source, std::span<std::byte> bytes) {
  return driver.download(bytes.data(), source, bytes.size(), stream_) == CUDA_SUCCESS &&
         driver.waitForStream(stream_) == CUDA_SUCCESS && state_ != State::Broken;
}

void ContextGpu::issued(CUresult status) {
  state_ = status == CUDA_SUCCESS && state_ != State::Broken ? State::Issued : State::Broken;
}

bool ContextGpu::precede(CUstream stream) {
  if (state_ == State::Issued)
    state_ = api.cuEventRecord(done_, stream_) == CUDA_SUCCESS ? State::Recorded : State::Broken;
  if (state_ == State::Recorded && api.cuEventQuery(done_) == CUDA_SUCCESS) state_ = State::Idle;
  return state_ == State::Idle ||
         (state_ == State::Recorded && api.cuStreamWaitEvent(stream, done_, 0) == CUDA_SUCCESS);
}

int ContextGpu::attribute(CUdevice_attribute which) const {
  int value = 0;
  api.cuDeviceGetAttribute(&value, which, device_);
  return value;
}

}  // namespace memlane::record::cupti
