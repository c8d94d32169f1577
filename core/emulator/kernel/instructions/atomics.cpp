// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/checks/bookkeeping.h"
#include "core/emulator/kernel/instructions/float_values.h"
#include "core/emulator/kernel/instructions/half_floats.h"
#include "core/emulator/kernel/instructions/transfers.h"
#include "core/emulator/kernel/run/thread_block.h"

namespace memlane::emulator::kernel {
namespace {

using Update = U64 (*)(U64 old, U64 operand, U64 second);

enum class Purpose : std::uint8_t { Accumulate, Refine, Exchange, CompareAndSwap };

class Atomic : public Action {
 public:
  Next run(Warp& warp) const override {
    if (purpose >= Purpose::Exchange || synchronizes) {
      warp.block().observeOthers(warp);
    } else if (!results.empty()) {
      warp.notePolling();
    }
    warp.block().checker().forEachPart(warp, site, warp.lanes(), [&](const AccessPart& part) {
      check(warp, part);
      if (site.size == 2) return apply<U16>(warp, part);
      return site.size == 4 ? apply<U32>(warp, part) : apply<U64>(warp, part);
    });
    return Next::Continue;
  }

  AccessSite site;
  Update update = nullptr;
  Slot operand;
  Slot second;
  Purpose purpose = Purpose::Accumulate;
  bool synchronizes = false;

 private:
  void check(Warp& warp, const AccessPart& part) const {
    if (part.region->storage == Region::Storage::Shared && purpose < Purpose::Exchange && !synchronizes) {
      const auto use = purpose == Purpose::Refine ? RaceDetector::Use::Refine : RaceDetector::Use::Accumulate;
      warp.block().shared().races().update(warp, site, part, use);
    }
    if (purpose == Purpose::Exchange) {
      noteWrite(warp, part);
    } else {
      noteUpdate(warp, site, part);
    }
  }

  /// Neighbouring lanes with one address take their turns within a single exchange.
  template <class T>
  void apply(Warp& warp, const AccessPart& part) const {
    Lanes<Held<T>> found{};
    const Frame& frame = warp.frame();
    const bool contended = part.region->storage != Region::Storage::Shared;
    for (LaneMask rest = part.lanes; rest != 0;) {
      const unsigned first = firstLane(rest);
      const unsigned count = 1 + std::countr_one(U64{part.shape->repeats & rest} >> (first + 1));
      const std::atomic_ref cell(*reinterpret_cast<T*>(part.bytes + part.offset(first)));
      T before = cell.load();
      T after = 0;
      do {
        after = before;
        for (unsigned lane = first; lane < first + count; ++lane) {
          found[lane] = after;
          after = update(after, frame.value(operand, lane), frame.value(second, lane));
        }
        if (!contended) cell.store(after, std::memory_order_relaxed);
      } while (contended && after != before && !cell.compare_exchange_weak(before, after));
      rest &= ~U64{0} << (first + count);
    }
    if (!results.empty()) warp.write(warp.frame(), results[0], &found, part.lanes);
  }
};

template <HalfFormat kFormat>
U64 addHalves(U64 old, U64 operand, U64 /*second*/) {
  const auto sum = [&](unsigned shift) -> U64 {
    return U64{toHalf(fromHalf(old >> shift, kFormat) + fromHalf(operand >> shift, kFormat), kFormat)} << shift;
  };
  return sum(0) | sum(16);
}

Update addition(ptx::Type type) {
  if (type.isHalf()) {
    return type.kind == ptx::Type::Kind::Float ? addHalves<HalfFormat::Ieee> : addHalves<HalfFormat::Brain>;
  }
  if (type.isInteger()) return [](U64 old, U64 b, U64) { return old + b; };
  if (type.bits == 64) {
    return
        [](U64 old, U64 b, U64) { return std::bit_cast<U64>(std::bit_cast<double>(old) + std::bit_cast<double>(b)); };
  }
  return [](U64 old, U64 b, U64) -> U64 {
    const auto number = [](U64 bits) { return flushed(std::bit_cast<float>(static_cast<U32>(bits))); };
    return std::bit_cast<U32>(canonical(flushed(number(old) + number(b))));
  };
}

std::pair<Update, Purpose> operationOf(const Decoder& d) {
  const ptx::Type type = d.type();
  if (d.has("add")) return {addition(type), Purpose::Accumulate};
  if (!type.isInteger()) throw Unsupported{};
  const auto minimum = []<class T>(T) -> Update {
    return [](U64 old, U64 b, U64) -> U64 { return std::min<T>(old, b); };
  };
  const auto maximum = []<class T>(T) -> Update {
    return [](U64 old, U64 b, U64) -> U64 { return std::max<T>(old, b); };
  };
  const auto operations = std::to_array<std::pair<std::string_view, std::pair<Update, Purpose>>>({
      {"inc", {[](U64 old, U64 b, U64) { return old >= b ? 0 : old + 1; }, Purpose::Accumulate}},
      {"dec", {[](U64 old, U64 b, U64) { return old == 0 || old > b ? b : old - 1; }, Purpose::Accumulate}},
      {"xor", {[](U64 old, U64 b, U64) { return old ^ b; }, Purpose::Accumulate}},
      {"and", {[](U64 old, U64 b, U64) { return old & b; }, Purpose::Refine}},
      {"or", {[](U64 old, U64 b, U64) { return old | b; }, Purpose::Refine}},
      {"min", {bySignAndWidth(type, minimum), Purpose::Refine}},
      {"max", {bySignAndWidth(type, maximum), Purpose::Refine}},
      {"exch", {[](U64, U64 b, U64) { return b; }, Purpose::Exchange}},
      {"cas", {[](U64 old, U64 b, U64 c) { return old == b ? c : old; }, Purpose::CompareAndSwap}},
  });
  return chosenBy(d, operations);
}

void emitAtomic(Decoder& d, Atomic atomic, std::size_t addressPosition) {
  if (d.type().bits < 16) throw Unsupported{};
  atomic.site = describeAccess(d, addressPosition, d.type().bytes(), trace::Access::ReadWrite);
  atomic.uses = {atomic.site.address, atomic.operand, atomic.second};
  if (addressPosition == 1 && d.operand(0).isRegister()) atomic.results = {d.result(0, d.type())};
  d.act(std::move(atomic));
}

void decodeAtomic(Decoder& d) {
  const std::size_t position = d.mnemonic().opcode == "atom" ? 1 : 0;
  Atomic atomic;
  std::tie(atomic.update, atomic.purpose) = operationOf(d);
  atomic.operand = d.extendedSource(position + 1, d.type());
  if (d.has("cas")) atomic.second = d.source(position + 2);
  atomic.synchronizes = d.has("acquire") || d.has("release") || d.has("acq_rel");
  emitAtomic(d, std::move(atomic), position);
}

/// An mbarrier is a word of shared memory with the arrivals still pending, those expected in each phase, and the phase.
struct BarrierWord {
  U64 pending : 24;
  U64 expected : 24;
  U64 phase : 16;
};

U64 arriveAt(U64 old, U64 count, U64 dropped) {
  auto word = std::bit_cast<BarrierWord>(old);
  word.expected -= dropped;
  word.pending -= count;
  if (word.pending == 0) word = {word.expected, word.expected, word.phase + 1U};
  return std::bit_cast<U64>(word);
}

void decodeMemoryBarrier(Decoder& d) {
  if (d.has("inval")) return;
  if (d.has("init")) {
    const LaneOp fresh = plainOp<U32>([](U32 count) { return std::bit_cast<U64>(BarrierWord{count, count, 0}); });
    return emitStore(d, describeAccess(d, 0, 8, trace::Access::Write), kB64, {d.apply(fresh, d.source(1, kB32))},
                     StoreKind::Ordered);
  }
  if (d.has("test_wait") || d.has("try_wait")) {
    const Slot word = d.temporary(true);
    emitLoad(d, describeAccess(d, 1, 8, trace::Access::Read), kB64, {word}, Ordering::Ordered);
    const LaneOp phaseOf = plainOp<BarrierWord>([](BarrierWord state) -> U32 { return state.phase; });
    const Slot awaited = d.has("parity") ? d.source(2, kB32) : d.apply(phaseOf, d.source(2, kB64));
    const LaneOp isOver = plainOp<U32, U32>([](U32 now, U32 then) { return (now ^ then) & 1U; });
    return d.assign(d.apply(isOver, d.apply(phaseOf, word), awaited), kPredicate);
  }
  Atomic arrival;
  arrival.update = arriveAt;
  arrival.synchronizes = true;
  arrival.operand = d.operands(2).empty() ? d.constant(1) : d.source(2, kB32);
  if (d.has("arrive_drop")) arrival.second = arrival.operand;
  emitAtomic(d, std::move(arrival), 1);
}

constexpr std::string_view kUpdating =
    "add inc dec xor and or min max exch cas noftz global shared relaxed acquire release acq_rel cta cluster gpu sys "
    "L2";

constexpr auto kOpcodes = std::to_array<Opcode>({
    {"atom", decodeAtomic, kUpdating},
    {"red", decodeAtomic, kUpdating},
    {"mbarrier", decodeMemoryBarrier,
     "init inval arrive arrive_drop noComplete test_wait try_wait parity shared release acquire relaxed cta"},
});

}  // namespace

Family atomicFamily() { return kOpcodes; }

}  // namespace memlane::emulator::kernel
