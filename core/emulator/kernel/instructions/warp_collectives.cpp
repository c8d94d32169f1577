// SPDX-License-Identifier: MIT
#include <functional>

#include "core/emulator/kernel/instructions/families.h"
#include "core/emulator/kernel/run/warp.h"

namespace memlane::emulator::kernel {
namespace {

enum class ShuffleMode : std::uint8_t { Up, Down, Butterfly, Index };

/// Fills in the lane that each lane reads, and whether that was in range; if not, it reads itself.
template <ShuffleMode kMode>
void findSources(const U32* __restrict selectors, const U32* __restrict limits, U32* __restrict sources,
                 U32* __restrict inRange) {
  for (S32 lane = 0; lane < static_cast<S32>(kWarpSize); ++lane) {
    const S32 amount = selectors[lane] % kWarpSize;
    const S32 segment = (limits[lane] >> 8U) % kWarpSize;
    const S32 bound = (lane & segment) | (limits[lane] % kWarpSize & ~segment);
    S32 source = (lane & segment) | (amount & ~segment);
    if (kMode == ShuffleMode::Up) source = lane - amount;
    if (kMode == ShuffleMode::Down) source = lane + amount;
    if (kMode == ShuffleMode::Butterfly) source = lane ^ amount;
    const bool valid = kMode == ShuffleMode::Up ? source >= bound : source <= bound;
    inRange[lane] = valid ? 1 : 0;
    sources[lane] = valid ? source : lane;
  }
}

class Shuffle : public Collective {
 public:
  using FindSources = decltype(&findSources<ShuffleMode::Up>);

  void complete(Warp& warp, const Strand& strand, const Lanes<U64>& offers, LaneMask present) const override {
    Frame& frame = *strand.frame;
    Lanes<U32> sources;
    Lanes<U32> inRange;
    Lanes<U32> values;
    find(static_cast<const U32*>(frame.read(selector)), static_cast<const U32*>(frame.read(limits)), sources.data(),
         inRange.data());
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      values[lane] = hasLane(present, sources[lane]) ? offers[sources[lane]] : 0;
    }
    warp.write(frame, results[0], &values, strand.lanes);
    if (results.size() > 1) warp.write(frame, results[1], &inRange, strand.lanes);
    if (frame.taintedLanes(offer) == 0) return;
    std::array<Taint, kWarpSize> taints{};
    forEachLane(strand.lanes, [&](unsigned lane) { taints[lane] = frame.taint(offer, lane); });
    forEachLane(strand.lanes, [&](unsigned lane) { frame.setTaint(results[0], lane, taints[sources[lane]]); });
  }

  FindSources find = nullptr;
  Slot selector;
  Slot limits;
};

/// Votes, matches and reductions: each lane's result is a function of the offers of its group.
class Poll : public Collective {
 public:
  using Tally = U32 (*)(const Lanes<U64>& offers, LaneMask group, unsigned lane);

  void complete(Warp& warp, const Strand& strand, const Lanes<U64>& offers, LaneMask present) const override {
    Lanes<U32> values{};
    Lanes<U32> nonZero{};
    std::optional<LaneMask> tallied;
    U32 value = 0;
    forEachLane(strand.lanes, [&](unsigned lane) {
      const LaneMask group = strand.frame->value(members, lane) & present;
      if (differsByLane || group != tallied) value = tally(offers, group, lane);
      tallied = group;
      values[lane] = value;
      nonZero[lane] = value != 0 ? 1 : 0;
    });
    warp.write(*strand.frame, results[0], &values, strand.lanes);
    if (results.size() > 1) warp.write(*strand.frame, results[1], &nonZero, strand.lanes);
  }

  Tally tally = nullptr;
  bool differsByLane = false;
};

class ActiveMask : public Action {
 public:
  Next run(Warp& warp) const override {
    warp.broadcast(results[0], warp.lanes());
    return Next::Continue;
  }
};

void emitCollective(Decoder& d, auto collective, ptx::Type offered, std::size_t membersPosition) {
  collective.offer = d.source(1, offered);
  collective.members = d.source(membersPosition, kB32);
  for (std::size_t i = 0; i < d.operands(0).size(); ++i) collective.results.push_back(d.result(i, kB32));
  if (collective.results.empty()) throw Unsupported{};
  d.act(std::move(collective));
}

void decodeShuffle(Decoder& d) {
  const auto modes = std::to_array<std::pair<std::string_view, Shuffle::FindSources>>({
      {"up", vectorised<findSources<ShuffleMode::Up>>()},
      {"down", vectorised<findSources<ShuffleMode::Down>>()},
      {"bfly", vectorised<findSources<ShuffleMode::Butterfly>>()},
      {"idx", vectorised<findSources<ShuffleMode::Index>>()},
  });
  Shuffle shuffle;
  shuffle.find = chosenBy(d, modes);
  shuffle.selector = d.source(2, kB32);
  shuffle.limits = d.source(3, kB32);
  emitCollective(d, std::move(shuffle), kB32, 4);
}

LaneMask offering(const Lanes<U64>& offers, LaneMask group, U64 value) {
  LaneMask alike = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) alike |= offers[lane] == value ? laneBit(lane) : 0;
  return alike & group;
}

U32 matching(const Lanes<U64>& offers, LaneMask group, unsigned lane) { return offering(offers, group, offers[lane]); }

using Tallies = std::initializer_list<std::pair<std::string_view, Poll::Tally>>;

void emitPoll(Decoder& d, Tallies tallies) {
  Poll poll;
  poll.tally = chosenBy(d, tallies);
  poll.differsByLane = poll.tally == matching;
  emitCollective(d, std::move(poll), d.mnemonic().opcode == "vote" ? kPredicate : d.type(), 2);
}

void decodeVote(Decoder& d) {
  emitPoll(
      d,
      {{"ballot", [](const Lanes<U64>& votes, LaneMask group, unsigned) { return offering(votes, group, 1); }},
       {"any", [](const Lanes<U64>& votes, LaneMask group, unsigned) { return U32{offering(votes, group, 1) != 0}; }},
       {"all", [](const Lanes<U64>& votes, LaneMask group, unsigned) { return U32{offering(votes, group, 0) == 0}; }},
       {"uni", [](const Lanes<U64>& votes, LaneMask group, unsigned lane) {
          return U32{matching(votes, group, lane) == group};
        }}});
}

void decodeMatch(Decoder& d) {
  emitPoll(d, {{"any", matching}, {"all", [](const Lanes<U64>& offers, LaneMask group, unsigned lane) {
                                     return matching(offers, group, lane) == group ? group : 0;
                                   }}});
}

template <class T, auto kCombine>
U32 reduce(const Lanes<U64>& offers, LaneMask group, unsigned lane) {
  auto total = static_cast<T>(offers[lane]);
  forEachLane(group & ~laneBit(lane), [&](unsigned other) { total = kCombine(total, static_cast<T>(offers[other])); });
  return total;
}

constexpr auto kLesser = [](auto a, auto b) { return std::min(a, b); };
constexpr auto kGreater = [](auto a, auto b) { return std::max(a, b); };

void decodeReduce(Decoder& d) {
  if (!d.type().isInteger()) throw Unsupported{};
  const bool isSigned = d.type().isSigned();
  emitPoll(d, {{"add", reduce<U32, std::plus<>{}>},
               {"and", reduce<U32, std::bit_and<>{}>},
               {"or", reduce<U32, std::bit_or<>{}>},
               {"xor", reduce<U32, std::bit_xor<>{}>},
               {"min", isSigned ? &reduce<S32, kLesser> : &reduce<U32, kLesser>},
               {"max", isSigned ? &reduce<S32, kGreater> : &reduce<U32, kGreater>}});
}

void decodeActiveMask(Decoder& d) {
  ActiveMask mask;
  mask.results = {d.result(0)};
  d.act(std::move(mask));
}

constexpr auto kOpcodes = std::to_array<Opcode>({
    {"shfl", decodeShuffle, "sync up down bfly idx"},
    {"vote", decodeVote, "sync ballot any all uni"},
    {"match", decodeMatch, "sync any all"},
    {"redux", decodeReduce, "sync add and or xor min max"},
    {"activemask", decodeActiveMask},
});

}  // namespace

Family warpFamily() { return kOpcodes; }

}  // namespace memlane::emulator::kernel
