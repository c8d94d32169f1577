// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/instructions/families.h"
#include "core/emulator/kernel/run/thread_block.h"

namespace memlane::emulator::kernel {
namespace {

class WarpBarrier : public Collective {
 public:
  void complete(Warp& /*warp*/, const Strand& /*strand*/, const Lanes<U64>& /*offers*/,
                LaneMask /*present*/) const override {}
};

class Fence : public Action {
 public:
  Next run(Warp& warp) const override {
    std::atomic_thread_fence(std::memory_order_seq_cst);
    warp.block().shared().races().synchronize();
    return Next::Continue;
  }
};

class Sleep : public Action {
 public:
  Next run(Warp& warp) const override {
    warp.notePolling();
    return Next::Continue;
  }
};

void decodeBarrier(Decoder& d) {
  if (d.has("warp")) {
    WarpBarrier barrier;
    barrier.members = d.source(0, kB32);
    return d.act(std::move(barrier));
  }
  using Kind = BarrierAction::Kind;
  constexpr auto kKinds = std::to_array<std::pair<std::string_view, Kind>>(
      {{"sync", Kind::Sync}, {"arrive", Kind::Arrive}, {"popc", Kind::Count}, {"and", Kind::All}, {"or", Kind::Any}});
  BarrierAction barrier;
  barrier.kind = chosenBy(d, kKinds);
  // The count of threads may be left out: "number, threads" or "result, number, threads, vote".
  const bool reduces = barrier.kind >= Kind::Count;
  const bool counted = !d.operands(reduces ? 3 : 1).empty();
  barrier.number = d.source(reduces ? 1 : 0, kB32);
  if (counted) barrier.threads = d.source(reduces ? 2 : 1, kB32);
  if (reduces) {
    barrier.vote = d.source(counted ? 3 : 2, kPredicate);
    barrier.results = {d.result(0, kB32)};
  }
  d.act(std::move(barrier));
}

constexpr std::string_view kWaiting = "warp cta sync arrive red popc and or aligned";

constexpr auto kOpcodes = std::to_array<Opcode>({
    {"bar", decodeBarrier, kWaiting},
    {"barrier", decodeBarrier, kWaiting},
    {"membar", [](Decoder& d) { d.act(Fence()); }, "cta gl sys"},
    {"fence", [](Decoder& d) { d.act(Fence()); }, "sc acq_rel acquire release cta cluster gpu sys"},
    {"nanosleep", [](Decoder& d) { d.act(Sleep()); }},
    {"griddepcontrol", [](Decoder& /*decoder*/) {}, "launch_dependents wait"},
});

}  // namespace

Family synchronizationFamily() { return kOpcodes; }

}  // namespace memlane::emulator::kernel
