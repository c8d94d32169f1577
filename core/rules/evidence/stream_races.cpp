#include "core/rules/evidence/stream_races.h"

#include "core/record/ordering.h"

namespace memlane::rules {
namespace {

using layout::Range;
using layout::Region;
using record::PendingUse;
using replay::History;
using replay::Step;
using replay::StepIndex;

constexpr std::uint64_t kNonBlockingFlag = 1;
constexpr std::size_t kMostRanges = 32;

bool isPageable(const History& history, Address address, StepIndex index) {
  const replay::Allocation* block = history.allocationAt(address, replay::before(index));
  return block == nullptr || trace::isPageable(block->kind);
}

/// Only what is known to the byte, since strided regions and closed gaps can interleave without touching.
std::vector<PendingUse> usesOf(const History& history, StepIndex index) {
  const Step& step = history.step(index);
  std::vector<PendingUse> uses;
  const auto add = [&](const Region& region, bool writes) {
    if (region.byteCount() == region.span().size && !isPageable(history, region.address, index) &&
        uses.size() < kMostRanges) {
      uses.push_back({index + 1, step.call.stream, region, writes});
    }
  };
  if (const auto* copy = step.as<trace::Copy>()) add(copy->source, false);
  if (const auto* library = step.as<trace::LibraryCall>()) {
    for (const trace::Operand& operand : library->operands) add(operand.region, false);
  }
  for (const replay::Write& write : history.writesOf(index)) {
    if (write.certain && step.as<trace::Allocate>() == nullptr) add(write.region, true);
  }
  if (step.effects && step.effects->exact) {
    for (const Range range : step.effects->read) add({range.address, range.size}, false);
  }
  return uses;
}

/// Whether the host is held until the step's own stream has come this far. In doubt, it is.
bool blocksHost(const History& history, StepIndex index) {
  const Step& step = history.step(index);
  if (const auto* copy = step.as<trace::Copy>()) {
    return !copy->async || isPageable(history, copy->destination.address, index);
  }
  if (const auto* fill = step.as<trace::Fill>()) return !fill->async;
  const auto* library = step.as<trace::LibraryCall>();
  return library != nullptr && std::ranges::any_of(library->operands, [](const trace::Operand& operand) {
           return !operand.onDevice && operand.access != trace::Access::Read;
         });
}

/// Kernels that both write the same bytes may be doing so with atomics.
bool areBothWritingKernels(const History& history, StepIndex a, StepIndex b, Range bytes) {
  const auto kernelWrites = [&](StepIndex index) {
    const auto& effects = history.step(index).effects;
    return effects && std::ranges::any_of(effects->written, [&](Range range) { return range.overlaps(bytes); });
  };
  return kernelWrites(a) && kernelWrites(b);
}

std::optional<StreamRace> raceOf(const History& history, record::Ordering& ordering,
                                 const std::vector<PendingUse>& uses) {
  for (const PendingUse& use : uses) {
    for (const PendingUse& pending : ordering.uses()) {
      const Range bytes = pending.region.span().intersection(use.region.span());
      if (bytes.size == 0 || (!pending.writes && !use.writes) || ordering.comesBefore(pending, use.stream)) continue;
      const auto earlier = static_cast<StepIndex>(pending.call - 1);
      if (areBothWritingKernels(history, earlier, static_cast<StepIndex>(use.call - 1), bytes)) continue;
      return StreamRace{earlier, bytes, pending.writes, use.writes};
    }
  }
  return std::nullopt;
}

void noteNewStream(const Step& step, const trace::OtherCall& call, record::Ordering& ordering) {
  if (!step.call.name.starts_with("cudaStreamCreate") && !step.call.name.starts_with("cuStreamCreate")) return;
  ordering.setNonBlocking(step.result->address, call.arguments.size() > 1 && call.arguments[1] == kNonBlockingFlag);
}

bool usesStreams(const History& history) {
  for (StepIndex index = 0; index < history.stepCount(); ++index) {
    if (history.step(index).call.stream != trace::kDefaultStream) return true;
  }
  return false;
}

}  // namespace

std::map<StepIndex, StreamRace> findStreamRaces(const History& history) {
  std::map<StepIndex, StreamRace> races;
  const bool isFromSource = history.run().device == trace::DeviceKind::Emulated || history.run().checksHostAccesses;
  if (!isFromSource || !usesStreams(history)) return races;

  record::Ordering ordering;
  for (StepIndex index = 0; index < history.stepCount(); ++index) {
    const Step& step = history.step(index);
    if (!step.succeeded()) continue;
    if (history.run().device == trace::DeviceKind::Gpu && !history.stack(index).library.empty()) {
      ordering.waitForDevice();  // a library's own waits are not in the trace
    } else if (const auto* order = step.as<trace::Order>()) {
      ordering.apply(index + 1, step.call.stream, *order);
    } else if (const auto* free = step.as<trace::Free>()) {
      if (free->kind != trace::MemoryKind::Heap) ordering.waitForDevice();
    } else if (const auto* other = step.as<trace::OtherCall>()) {
      noteNewStream(step, *other, ordering);
    } else if (const auto uses = usesOf(history, index); !uses.empty() || step.as<trace::Launch>() != nullptr) {
      if (const auto race = raceOf(history, ordering, uses)) races.emplace(index, *race);
      ordering.enqueue(index + 1, step.call.stream);
      for (const PendingUse& use : uses) ordering.addUse(use);
    }
    if (blocksHost(history, index)) ordering.waitForStream(step.call.stream);
  }
  return races;
}

}  // namespace memlane::rules
