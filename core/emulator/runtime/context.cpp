// SPDX-License-Identifier: MIT
#include "core/emulator/runtime/context.h"

#include <pthread.h>

#include <charconv>
#include <cstdlib>

#include "core/emulator/runtime/device_model.h"
#include "core/emulator/runtime/stopping.h"

namespace memlane::emulator {
namespace {

constexpr std::uint64_t kDefaultCapacity = std::uint64_t{8} << 30U;

std::uint64_t positiveSetting(const char* variable, std::uint64_t otherwise) {
  const char* setting = std::getenv(variable);
  if (setting == nullptr) return otherwise;
  const std::string_view text = setting;
  std::uint64_t value = 0;
  if (std::from_chars(text.begin(), text.end(), value).ptr != text.end() || value == 0) {
    throw std::runtime_error(std::string(variable) + " must be a number of bytes above 0, but is '" + setting + "'.");
  }
  return value;
}

bool launchBlockingIsSet() {
  const char* setting = std::getenv("CUDA_LAUNCH_BLOCKING");
  return setting != nullptr && std::string_view(setting) == "1";
}

/// The recorder also looks at the device from outside any call, and then must not wait for another thread's kernel.
template <class Look>
auto ifFree(Look look) -> decltype(look()) {
  if (ContextLock::isHeld()) return look();
  const std::unique_lock lock(ContextLock::mutex(), std::try_to_lock);
  if (!lock.owns_lock()) return {};
  return look();
}

}  // namespace

Context::Context()
    : pitchAlignment(positiveSetting("MEMLANE_PITCH_ALIGNMENT", AddressSpace::kAlignment)),
      launchesBlock(launchBlockingIsSet()),
      memory(positiveSetting("MEMLANE_DEVICE_MEMORY", kDefaultCapacity)),
      processor(memory, processorOptions()) {}

ProcessorOptions Context::processorOptions() {
  ProcessorOptions options;
  options.multiprocessors = model::kMultiprocessors;
  options.textures = &textures;
  options.aroundWorker = [](const std::function<void()>& work) {
    const record::PrivateScope scope;
    work();
  };
  return options;
}

Context& Context::get() {
  static Context* const context = orStop([] { return new Context; });
  return *context;
}

bool Context::start() {
  if (!std::exchange(started_, true)) {
    record::attach(*this, {std::string(model::kName), memory.capacity()});
    pthread_atfork(nullptr, nullptr, [] {
      get().forked_ = true;
      std::construct_at(&ContextLock::mutex());  // the thread that held it is not in the child
    });
    std::atexit([] {
      const ContextLock lock;
      if (!get().forked_) get().queue.finishAtExit();
    });
    if (pitchAlignment != AddressSpace::kAlignment) {
      remark("Pitches are multiples of " + std::to_string(pitchAlignment) +
             " bytes in this run. That is a model: current GPUs use 512.");
    }
  }
  code.loadVariables();
  return !forked_;
}

void Context::reset() {
  queue.forgetFault();
  streams.reset();
  events.clear();
  graphs.clear();
  runnableGraphs.clear();
  textures.clear();
  arrays.clear();
  for (const Address address : std::exchange(allocations, {})) memory.release(*memory.find(address));
  code.reset();
  processor.resetHeap();
  processor.options() = processorOptions();
  settings = {};
}

void Context::remark(std::string_view text) {
  if (remarks_.contains(text)) return;
  record::write(trace::Remark{*remarks_.emplace(text).first});
}

trace::CallId Context::beginCall(std::string_view name, const trace::Action& action, trace::StreamId stream) {
  beginning_ = true;
  const trace::CallId call = record::beginCall(name, action, stream);
  beginning_ = false;
  return call;
}

bool Context::read(Address address, std::span<std::uint8_t> bytes) {
  return ifFree([&] {
    const layout::Range range{address, bytes.size()};
    const Block* block = memory.find(address);
    if (block == nullptr || !block->range.contains(range) || isStale(range)) return false;
    if (block->kind == trace::MemoryKind::Registered) return false;  // the program may have unmapped it
    memory.read(address, bytes);
    return true;
  });
}

void Context::unwritten(layout::Range range, const std::function<void(layout::Range)>& visit) {
  std::ranges::for_each(ifFree([&] { return isStale(range) ? std::vector<layout::Range>{} : memory.unwritten(range); }),
                        visit);
}

}  // namespace memlane::emulator
