// SPDX-License-Identifier: MIT
// The recorder as its two front ends see it: the emulated runtime, and the CUPTI library on a real GPU.
// Every function may be called from any thread, and writes nothing when the program was not started by memlane.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "core/trace/raw_records.h"

#pragma GCC visibility push(default)

namespace memlane::record {

/// While one lives, this thread's malloc and new draw on the recorder's own mapping, which the program cannot wreck,
/// and nothing that the thread does is taken for the program's doing. Such blocks can be freed anywhere. May nest.
class PrivateScope {
 public:
  PrivateScope();
  PrivateScope(const PrivateScope&) = delete;
  PrivateScope& operator=(const PrivateScope&) = delete;
  ~PrivateScope();
};

class Device {
 public:
  virtual ~Device() = default;
  /// Reads within one device, managed or symbol block as it is now. Never waits for work, and never faults.
  virtual bool read(Address address, std::span<std::uint8_t> bytes) = 0;
  /// Says that these are read next, in this order. A GPU fetches them together.
  virtual void expectReads(std::span<const layout::Range> /*ranges*/) {}
  /// Visits the parts of `range` that are known never to have been written. No container is returned, since the
  /// program may have replaced the front end's operator new, but not the recorder's operator delete.
  virtual void unwritten(layout::Range range, const std::function<void(layout::Range)>& visit) = 0;
};

/// `device` must live until the process ends.
void attach(Device& device, const trace::DeviceInfo& info);

/// Writes the call, its stack and the bytes before it. Call it before anything is checked or done.
trace::CallId beginCall(std::string_view name, const trace::Action& action,
                        trace::StreamId stream = trace::kDefaultStream);
/// The call's work on memory is done, or was refused: writes the bytes after it. For blocking calls this comes just
/// before endCall; for deferred work, whenever that runs. `written` is what a kernel is known to have written.
void completeWork(trace::CallId call, std::span<const layout::Range> written = {});
/// The call returns to the program.
void endCall(const trace::Result& result);

trace::KernelId declareKernel(std::string_view symbol, Address hostFunction);
void declareSymbol(const trace::Symbol& symbol);

/// For the records that need nothing added: RawKernelFault, KernelEffects, Annotation and Remark.
void write(const trace::RawRecord& record);

/// Writes what the emulated device lacks, flushes the program's output and ends it.
[[noreturn]] void stopUnsupported(std::string_view what, const std::vector<trace::RawLocation>& chain = {});

/// True once memlane has asked the program to stop. A running kernel should then write a Stopped fault and call
/// stopNow(); memlane kills the program shortly afterwards in any case.
bool stopRequested();
[[noreturn]] void stopNow();

/// Tells memlane how far a long kernel has come. Cheap, and not part of the trace.
void reportProgress(trace::KernelId kernel, std::uint64_t blocksDone, std::uint64_t blocks);

}  // namespace memlane::record

#pragma GCC visibility pop
