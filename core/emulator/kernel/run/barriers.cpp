// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/run/barriers.h"

#include "core/emulator/kernel/run/thread_block.h"

namespace memlane::emulator::kernel {

Action::Next BarrierAction::run(Warp& warp) const {
  warp.block().barriers().arrive(warp, *this);
  return kind == Kind::Arrive ? Next::Continue : Next::Reschedule;
}

void Barriers::arrive(Warp& warp, const BarrierAction& action) {
  const LaneMask lanes = warp.lanes();
  const std::uint32_t number = warp.read<std::uint32_t>(action.number)[firstLane(lanes)] % barriers_.size();
  Barrier& barrier = barriers_[number];
  inUse_ |= 1U << number;
  barrier.expected = warp.read<std::uint32_t>(action.threads)[firstLane(lanes)];
  barrier.arrived += std::popcount(lanes);
  barrier.lanes[warp.index()] |= lanes;
  if (!action.results.empty()) {
    barrier.votes += std::popcount(warp.tools().nonZero(warp.read<void>(action.vote)) & lanes);
  }
  if (action.kind != BarrierAction::Kind::Arrive) {
    Strand waiting = warp.split(lanes);
    waiting.state = Strand::State::AtBarrier;
    waiting.awaited = number;
    warp.idleStrands().push_back(waiting);
  }
  if (isComplete(barrier)) release(number);
}

void Barriers::retire(unsigned threads) {
  alive_ -= threads;
  forEachLane(inUse_, [this](unsigned number) {
    if (alive_ == 0 || isComplete(barriers_[number])) release(number);
  });
}

bool Barriers::isComplete(const Barrier& barrier) const {
  if (barrier.expected == 0) return barrier.arrived >= alive_;
  // A stated count is one of whole warps.
  std::uint32_t threads = 0;
  bool anyMissing = false;
  for (const Warp& warp : block_.warps()) {
    const LaneMask arrived = barrier.lanes[warp.index()];
    const bool missing = (warp.alive() & ~arrived) != 0;
    if (arrived != 0 && !missing) threads += kWarpSize;
    anyMissing |= missing;
  }
  return threads >= barrier.expected || !anyMissing;
}

void Barriers::release(std::uint32_t number) {
  const Barrier barrier = std::exchange(barriers_[number], {});
  inUse_ &= ~(1U << number);
  ++releases_;
  block_.shared().races().synchronize();
  for (Warp& warp : block_.warps()) {
    for (Strand& strand : warp.idleStrands()) {
      if (strand.state != Strand::State::AtBarrier || strand.awaited != number) continue;
      const auto& action = *static_cast<const BarrierAction*>(strand.op->action);
      strand.resume();
      if (action.results.empty()) continue;
      Lanes<std::uint32_t> result;
      result.fill(barrier.votes);
      if (action.kind == BarrierAction::Kind::All) result.fill(barrier.votes == barrier.arrived ? 1 : 0);
      if (action.kind == BarrierAction::Kind::Any) result.fill(barrier.votes != 0 ? 1 : 0);
      warp.write(*strand.frame, action.results[0], &result, strand.lanes);
    }
  }
}

}  // namespace memlane::emulator::kernel
