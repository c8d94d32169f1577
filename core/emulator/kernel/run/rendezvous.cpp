// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/run/rendezvous.h"

#include <algorithm>

#include "core/emulator/kernel/run/warp.h"

namespace memlane::emulator::kernel {

Action::Next Collective::run(Warp& warp) const { return warp.rendezvous().arrive(warp, *this); }

Action::Next Rendezvous::arrive(Warp& warp, const Collective& collective) {
  const auto* members = warp.read<LaneMask>(collective.members);
  const Frame& frame = warp.frame();
  LaneMask wanted = 0;
  const LaneMask elsewhere = warp.alive() & ~warp.lanes();
  if (elsewhere == 0 && !collective.offer.isWide()) {
    std::copy_n(warp.read<std::uint32_t>(collective.offer), kWarpSize, offers_.begin());
  } else {
    forEachLane(warp.lanes(), [&](unsigned lane) {
      offers_[lane] = frame.value(collective.offer, lane);
      wanted |= members[lane];
    });
  }
  if ((wanted & elsewhere) == 0) {
    collective.complete(warp, warp.strand(), offers_, warp.lanes());
    return Action::Next::Continue;
  }
  while (warp.lanes() != 0) {
    const LaneMask group = members[firstLane(warp.lanes())];
    LaneMask alike = 0;
    forEachLane(warp.lanes(), [&](unsigned lane) { alike |= members[lane] == group ? laneBit(lane) : 0; });
    Strand waiting = warp.split(alike);
    waiting.state = Strand::State::AtRendezvous;
    waiting.awaited = group;
    warp.idleStrands().push_back(waiting);
  }
  completeAll(warp);
  return Action::Next::Reschedule;
}

LaneMask Rendezvous::waitingFor(Warp& warp, LaneMask members) {
  LaneMask present = 0;
  for (const Strand& strand : warp.idleStrands()) {
    if (strand.state == Strand::State::AtRendezvous && strand.awaited == members) present |= strand.lanes;
  }
  return present;
}

void Rendezvous::complete(Warp& warp, LaneMask members) {
  const LaneMask present = waitingFor(warp, members);
  for (Strand& strand : warp.idleStrands()) {
    if ((strand.lanes & present) == 0) continue;
    static_cast<const Collective*>(strand.op->action)->complete(warp, strand, offers_, present);
    strand.resume();
  }
}

void Rendezvous::completeAll(Warp& warp) {
  for (const Strand& strand : warp.idleStrands()) {
    if (strand.state != Strand::State::AtRendezvous) continue;
    if ((strand.awaited & warp.alive() & ~waitingFor(warp, strand.awaited)) == 0) complete(warp, strand.awaited);
  }
}

bool Rendezvous::giveUpWaiting(Warp& warp) {
  const auto waiting = std::ranges::find(warp.idleStrands(), Strand::State::AtRendezvous, &Strand::state);
  if (waiting == warp.idleStrands().end()) return false;
  complete(warp, waiting->awaited);
  return true;
}

}  // namespace memlane::emulator::kernel
