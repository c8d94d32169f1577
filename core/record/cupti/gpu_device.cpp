// SPDX-License-Identifier: MIT
#include "core/record/cupti/gpu_device.h"

#include <array>

#include "core/record/cupti/checks/kernel_checks.h"
#include "core/record/cupti/driver.h"

namespace memlane::record::cupti {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::nanoseconds kLongestWait = std::chrono::milliseconds(2);

trace::StreamId threadsOwnStream() {
  static std::atomic<trace::StreamId> last = 0x10;  // above the special handles, and below any real one
  static thread_local const trace::StreamId kOwn = ++last;
  return kOwn;
}

}  // namespace

CUcontext currentContext() {
  CUcontext context = nullptr;
  driver.currentContext(&context);
  return context;
}

Stream Stream::from(CUstream handle, CUcontext context, bool perThread) {
  if (handle == nullptr) handle = perThread ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
  if (handle == CU_STREAM_PER_THREAD) return {handle, context, threadsOwnStream()};
  return {handle, context, handle == CU_STREAM_LEGACY ? trace::kDefaultStream : addressOf(handle)};
}

bool GpuDevice::read(Address address, std::span<std::uint8_t> bytes) {
  const std::scoped_lock lock(mutex_);
  return isIdle() && readers_[currentContext()].read(address, bytes);
}

void GpuDevice::expectReads(std::span<const Range> ranges) {
  const std::scoped_lock lock(mutex_);
  readers_[currentContext()].prefetch(isIdle() ? ranges : std::span<const Range>());
}

void GpuDevice::unwritten(Range range, const std::function<void(Range)>& visit) {
  checks_->visitUnwritten(range, visit);
}

void GpuDevice::introduce() {
  CUdevice device = 0;
  if (introduced_ || driver.currentDevice(&device) != CUDA_SUCCESS || introduced_.exchange(true)) return;
  std::array<char, 256> name{};
  std::size_t capacity = 0;
  driver.deviceName(name.data(), name.size() - 1, device);
  driver.deviceMemory(&capacity, device);
  attach(*this, {name.data(), capacity});
}

void GpuDevice::expectChange() {
  const std::scoped_lock lock(mutex_);
  collect();
  for (const trace::CallId call : std::exchange(awaited_, {})) abandonWork(call);
}

void GpuDevice::started(trace::CallId call, const Stream& stream) {
  const std::scoped_lock lock(mutex_);
  busy_[{stream.context, stream.id}] = stream.handle;
  if (!wantsBytesAfter(call) || becomesIdle()) {
    completeWork(call);
  } else {
    awaited_.push_back(call);
  }
}

void GpuDevice::collect() {
  const std::scoped_lock lock(mutex_);
  if (awaited_.empty() || !isIdle()) return;
  for (const trace::CallId call : std::exchange(awaited_, {})) completeWork(call);
}

void GpuDevice::waitedForStream(const Stream& stream) {
  const std::scoped_lock lock(mutex_);
  busy_.erase({stream.context, stream.id});
}

void GpuDevice::destroyingStream(const Stream& stream) {
  const std::scoped_lock lock(mutex_);
  if (!isIdle() && busy_.erase({stream.context, stream.id}) > 0) busy_[{stream.context, std::nullopt}] = nullptr;
}

void GpuDevice::waitedForDevice(CUcontext context, bool isReset) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(busy_, [&](const auto& entry) { return isReset || entry.first.first == context; });
  if (isReset) readers_.clear();
}

void GpuDevice::endedCapture() {
  if (captures_ > 0) --captures_;
}

bool GpuDevice::isCapturing(const Stream& stream) const {
  auto status = CU_STREAM_CAPTURE_STATUS_NONE;
  if (captures_ > 0 && stream.handle != CU_STREAM_LEGACY) driver.isCapturing(stream.handle, &status);
  return status != CU_STREAM_CAPTURE_STATUS_NONE;
}

bool GpuDevice::isIdle() {
  if (captures_ > 0 || suspensions_ > 0) return false;
  std::erase_if(busy_, [](const auto& entry) {
    const auto& [context, id] = entry.first;
    const bool canAsk =
        id && context == currentContext() && (entry.second != CU_STREAM_PER_THREAD || id == threadsOwnStream());
    return canAsk && driver.queryStream(entry.second) != CUDA_ERROR_NOT_READY;
  });
  return busy_.empty();
}

bool GpuDevice::becomesIdle() {
  const auto start = Clock::now();
  while (!isIdle() && Clock::now() - start < std::min(kLongestWait, patience_)) __builtin_ia32_pause();
  patience_ -= Clock::now() - start;
  return busy_.empty() && captures_ == 0 && suspensions_ == 0;
}

}  // namespace memlane::record::cupti
