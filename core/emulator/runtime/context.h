// SPDX-License-Identifier: MIT
#pragma once

#include <set>

#include "core/emulator/kernel/launch.h"
#include "core/emulator/runtime/program_code.h"
#include "core/emulator/runtime/streams.h"
#include "core/emulator/runtime/texture_objects.h"

namespace memlane::emulator {

/// Everything that the emulated device holds. Use it under a ContextLock.
class Context final : public record::Device {
 public:
  /// Never destroyed, since the program's static destructors may still make calls.
  static Context& get();

  /// Called by every call. False in a child forked after the first, where CUDA cannot be used.
  bool start();
  /// As cudaDeviceReset.
  void reset();
  /// Writes a remark the first time that it is made.
  void remark(std::string_view text);

  /// Writes a call. Bytes that pending work may still change are left out of what is recorded before it.
  trace::CallId beginCall(std::string_view name, const trace::Action& action, trace::StreamId stream);
  bool read(Address address, std::span<std::uint8_t> bytes) override;
  void unwritten(layout::Range range, const std::function<void(layout::Range)>& visit) override;

  const std::uint64_t pitchAlignment;
  const bool launchesBlock;
  AddressSpace memory;
  /// Where the blocks start that the program allocated or registered; variables and the device heap are not among them.
  std::set<Address> allocations;
  ProgramCode code{memory};
  HandleTable<Array> arrays;
  TextureObjects textures{memory};
  Processor processor;

  WorkQueue queue;
  Streams streams;
  HandleTable<Event> events;
  HandleTable<Graph> graphs;
  HandleTable<RunnableGraph> runnableGraphs;
  /// Settings that are kept only to be read back.
  struct {
    unsigned flags = 0;
    int cacheConfig = 0;
    std::map<int, std::size_t> limits;
  } settings;

 private:
  Context();
  ProcessorOptions processorOptions();
  [[nodiscard]] bool isStale(layout::Range range) const { return beginning_ && queue.mayWrite(range); }

  bool started_ = false;
  bool forked_ = false;
  bool beginning_ = false;
  std::set<std::string, std::less<>> remarks_;
};

}  // namespace memlane::emulator
