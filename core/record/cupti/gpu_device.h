// SPDX-License-Identifier: MIT
#pragma once

#include <cuda.h>

#include <atomic>
#include <chrono>
#include <map>
#include <mutex>

#include "core/record/cupti/device_reader.h"
#include "core/record/gpu.h"

namespace memlane::record::cupti {

class KernelChecks;

CUcontext currentContext();

/// A stream as the driver and as the trace know it.
struct Stream {
  /// `perThread` is for the calls in which the null stream means the thread's own.
  static Stream from(CUstream handle, CUcontext context, bool perThread);

  CUstream handle = nullptr;
  CUcontext context = nullptr;
  trace::StreamId id = trace::kDefaultStream;
};

/// Reads a real GPU's memory, and knows when that is safe: only while the device is idle and no graph is being
/// captured. It never waits for the program's work for longer than a moment. Any thread may use it.
class GpuDevice : public Device {
 public:
  explicit GpuDevice(KernelChecks& checks) : checks_(&checks) {}

  bool read(Address address, std::span<std::uint8_t> bytes) override;
  void expectReads(std::span<const Range> ranges) override;
  void unwritten(Range range, const std::function<void(Range)>& visit) override;

  /// Attaches it to the recorder once there is a context.
  void introduce();

  /// Before a call that may change device memory.
  void expectChange();
  /// After a call that has put work on `stream`.
  void started(trace::CallId call, const Stream& stream);
  /// Completes the work that has been waited for, if the device is idle.
  void collect();

  /// Once the program has turned to another device, `stream` can no longer be asked.
  void waitedForStream(const Stream& stream);
  void destroyingStream(const Stream& stream);
  void waitedForDevice(CUcontext context, bool isReset);

  /// Between these, steps are recorded whose work has not even been queued.
  void suspendReading() { ++suspensions_; }
  void resumeReading() { --suspensions_; }

  void beganCapture() { ++captures_; }
  void endedCapture();
  /// Whether work for `stream` goes into a graph instead of being done.
  [[nodiscard]] bool isCapturing(const Stream& stream) const;

 private:
  bool isIdle();
  bool becomesIdle();

  KernelChecks* checks_;
  std::atomic<bool> introduced_ = false;
  std::atomic<int> captures_ = 0;
  std::atomic<int> suspensions_ = 0;
  std::recursive_mutex mutex_;
  /// Streams that may have work left. One that can no longer be asked has no id.
  std::map<std::pair<CUcontext, std::optional<trace::StreamId>>, CUstream> busy_;
  std::vector<trace::CallId> awaited_;  ///< their bytes are wanted, and their work was not done when they returned
  std::map<CUcontext, DeviceReader> readers_;
  std::chrono::nanoseconds patience_ = std::chrono::milliseconds(200);  ///< left for the whole run
};

}  // namespace memlane::record::cupti
