// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/launch.h"

#include "core/emulator/kernel/checks/access_log.h"
#include "core/emulator/kernel/checks/verdict.h"
#include "core/emulator/kernel/code/linker.h"
#include "core/emulator/kernel/run/device_heap.h"
#include "core/emulator/kernel/run/scheduler.h"

namespace memlane::emulator {

Processor::Processor(AddressSpace& memory, ProcessorOptions options) : memory_(memory), options_(std::move(options)) {}

Processor::~Processor() = default;

void Processor::resetHeap() {
  if (heap_) memory_.release(heap_->block());
  heap_ = nullptr;
}

LaunchResult Processor::run(const Launch& launch) {
  constexpr std::uint64_t kWorkspaceBytes = 8;
  if (launch.kernel->usesHeap && !heap_ && options_.heapBytes > 0) {
    const Block* block = memory_.allocate(trace::MemoryKind::Symbol, options_.heapBytes);
    if (block != nullptr) heap_ = std::make_unique<DeviceHeap>(*block);
  }
  const Block* workspace = launch.cooperative ? memory_.allocate(trace::MemoryKind::Symbol, kWorkspaceBytes) : nullptr;

  kernel::Regions regions(memory_, heap_.get(), launch);
  const kernel::Grid grid(launch, Linker::routine(*launch.kernel->entry), options_, regions,
                          workspace != nullptr ? workspace->range.address : 0);
  auto [outcome, observations] = kernel::runGrid(grid);
  regions.settle(observations.usedByAtomics);

  LaunchResult result{outcome.error,
                      kernel::confirmFaults(outcome.faults, observations, regions, launch),
                      regions.effects(),
                      std::move(outcome.output),
                      std::move(outcome.errorOutput),
                      std::move(outcome.unsupported)};
  kernel::addAccesses(result.effects, std::move(observations.accesses), grid);
  if (workspace != nullptr) memory_.release(*workspace);
  return result;
}

}  // namespace memlane::emulator
