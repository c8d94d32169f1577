// SPDX-License-Identifier: MIT
#pragma once

#include "core/emulator/runtime/context.h"

namespace memlane::emulator {

/// A status as the program is told it.
struct Status {
  std::int32_t code = 0;
  std::string_view name;
};

/// A library's word for one of the runtime's errors.
using Dialect = Status (*)(cudaError_t);

/// One call into the runtime or a library: holds the device for as long as it lives, and tells the recorder.
/// In `Call(name).submit(makeWork())` the arguments, too, are worked out while the device is held.
class Call {
 public:
  using Body = std::function<cudaError_t()>;

  /// The runtime's own calls have no dialect, and set the thread's last error.
  explicit Call(std::string_view name, Dialect dialect = nullptr);

  /// For a call that matters only if it fails.
  cudaError_t conclude(cudaError_t status, std::vector<std::uint64_t> arguments = {});
  /// Likewise, for one that also fails once the context is spoiled.
  cudaError_t query(const Body& body, std::vector<std::uint64_t> arguments = {});
  /// Records `action` and does `body`, unless the context is spoiled.
  cudaError_t perform(const trace::Action& action, const Body& body, trace::StreamId stream = trace::kDefaultStream);
  /// Like perform, whatever the state of the context.
  cudaError_t performAlways(const trace::Action& action, const Body& body);
  /// Puts `work` into a stream, after `also` too, or into the graph that the stream is capturing.
  cudaError_t submit(Work work, cudaStream_t handle, Ticket also = 0);
  /// Makes an object with `make`, which gives its handle or 0 for bad arguments, and stores that in `*holder`.
  cudaError_t create(void* holder, std::vector<std::uint64_t> arguments, const std::function<std::uint64_t()>& make);
  /// `remove` says whether `handle` was an object's.
  cudaError_t destroy(std::uint64_t handle, const std::function<bool()>& remove);

  /// For the call's Result.
  void returns(Address address, std::uint64_t pitch = 0) { result_.address = address, result_.pitch = pitch; }
  /// Waits for all work, as freeing memory does.
  void waitForDevice();

 private:
  [[nodiscard]] cudaError_t contextError() const;
  void begin(const trace::Action& action, trace::StreamId stream);
  cudaError_t end(cudaError_t status);
  cudaError_t finishNow(cudaError_t status);

  ContextLock lock_;
  std::string_view name_;
  Dialect dialect_;
  bool usable_;
  trace::Result result_;
};

inline Context& context() { return Context::get(); }

/// Stores an answer where the program asked for it.
template <class Out, class Value>
cudaError_t answer(Out* out, const Value& value) {
  if (out == nullptr) return cudaErrorInvalidValue;
  *out = static_cast<Out>(value);
  return cudaSuccess;
}

inline cudaError_t validIf(bool valid) { return valid ? cudaSuccess : cudaErrorInvalidValue; }
inline cudaError_t checkDevice(int device) { return device == 0 ? cudaSuccess : cudaErrorInvalidDevice; }

/// How the trace knows a stream. A handle that is no stream's stands for itself.
trace::StreamId streamId(cudaStream_t handle);

}  // namespace memlane::emulator
