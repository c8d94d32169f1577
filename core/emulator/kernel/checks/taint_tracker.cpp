// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/checks/taint_tracker.h"

#include "core/emulator/kernel/run/warp.h"

namespace memlane::emulator::kernel {

void TaintTracker::reset(std::uint64_t block) {
  block_ = block;
  sources_.resize(1);
  callStacks_.clear();
  sites_.clear();
}

Taint TaintTracker::originate(Warp& warp, const Incident& load, std::uint32_t bytes) {
  constexpr std::size_t kMostSources = 1U << 20U;
  if (sources_.size() >= kMostSources) return {};
  const auto [site, isNew] = sites_.try_emplace({warp.strand().op, load.region.bounds.begin, load.kind, warp.index()});
  if (isNew) {
    site->second.callStack = callStacks_.size();
    const std::span<const Place* const> stack = warp.callStack();
    callStacks_.emplace_back(stack.begin(), stack.end());
  }
  std::uint32_t& source = site->second.sources[load.thread % kWarpSize];
  if (source == 0) {
    source = sources_.size();
    sources_.push_back({load, 0, site->second.callStack});
  }
  ++sources_[source].unreported;
  return {source, bytes, bytes != allBytes(load.range.size) ? 1U : 0U};
}

void TaintTracker::use(Taint taint) {
  if (taint.partial != 0) return;
  for (std::uint32_t next = taint.source; next != 0;) {
    Source& source = sources_[next];
    const std::uint64_t loads = std::exchange(source.unreported, 0);
    if (loads > 0) faults_.add(block_, source.first, callStacks_[source.callStack], loads);
    next = std::exchange(source.companion, 0);
  }
}

void TaintTracker::useAll(const Strand& strand, Slot slot) {
  forEachLane(strand.frame->taintedLanes(slot) & strand.lanes,
              [&](unsigned lane) { use(strand.frame->taint(slot, lane)); });
}

void TaintTracker::follow(const Strand& strand, const Op& op) {
  Frame& frame = *strand.frame;
  if (frame.taints.empty()) return;
  if (op.kind == Op::Kind::Act) {
    for (const Slot slot : op.action->uses) useAll(strand, slot);
    for (const Slot slot : op.action->results) frame.clearTaints(slot, strand.lanes);
  } else if (op.compute == nullptr) {
    useAll(strand, op.operands[0]);
  } else {
    LaneMask affected = 0;
    for (const Slot slot : op.operands) affected |= frame.taintedLanes(slot) & strand.lanes;
    forEachLane(affected, [&](unsigned lane) { frame.setTaint(op.result, lane, resultOf(frame, op, lane)); });
    frame.clearTaints(op.result, strand.lanes & ~affected);
  }
}

Taint TaintTracker::resultOf(const Frame& frame, const Op& op, unsigned lane) {
  const auto taint = [&](std::size_t operand) { return frame.taint(op.operands[operand], lane); };
  const auto isKnown = [&](std::size_t operand, bool truth) {
    return !taint(operand) && (frame.value(op.operands[operand], lane) != 0) == truth;
  };
  switch (op.flow) {
    case Flow::Drop: return {};
    case Flow::Move: return taint(0);
    case Flow::Select: return taint(2) ? combine({taint(2)}) : taint(isKnown(2, true) ? 0 : 1);
    case Flow::Product:
      if (isKnown(0, false) || isKnown(1, false)) return combine({taint(2)});
      break;
    case Flow::Either:
      if (isKnown(0, true) || isKnown(1, true)) return {};
      break;
    case Flow::Compute: break;
  }
  return combine({taint(0), taint(1), taint(2)});
}

Taint TaintTracker::combine(std::array<Taint, 3> taints) {
  Taint result;
  for (const Taint taint : taints) {
    // The operation may well look only at the bytes that were written.
    if (!taint || taint.partial != 0) continue;
    if (!result) {
      result = {taint.source, allBytes(8), 0, 1};
    } else if (taint.source != result.source && sources_[result.source].companion == 0) {
      sources_[result.source].companion = taint.source;
    }
  }
  return result;
}

}  // namespace memlane::emulator::kernel
