// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/instructions/transfers.h"

#include "core/emulator/kernel/checks/bookkeeping.h"
#include "core/emulator/kernel/instructions/families.h"
#include "core/emulator/kernel/run/thread_block.h"
#include "core/ptx/frame_promotion.h"

namespace memlane::emulator::kernel {
namespace {

using Origin = AccessSite::Origin;
using Halves = AccessShape::Halves;

constexpr unsigned kHalf = kWarpSize / 2;

/// In these, `bytes` is where the first lane's element is. A shape says nothing of the single elements of a vector.
template <class Stored, class Register>
void gather(void* __restrict values, const std::uint8_t* __restrict bytes, const AccessShape& shape, bool vector) {
  auto* lanes = static_cast<Register*>(values);
  const auto at = [&](unsigned lane) { return bytes + static_cast<std::ptrdiff_t>(shape.offsets[lane]); };
  if (shape.halves == Halves::Uniform) {
    for (const unsigned half : {0U, kHalf}) std::fill_n(lanes + half, kHalf, loadAs<Stored>(at(half)));
  } else if (shape.halves == Halves::Contiguous && !vector) {
    for (const unsigned half : {0U, kHalf}) std::copy_n(reinterpret_cast<const Stored*>(at(half)), kHalf, lanes + half);
  } else {
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): ld.s8 extends the sign
    for (unsigned lane = 0; lane < kWarpSize; ++lane) lanes[lane] = static_cast<Register>(loadAs<Stored>(at(lane)));
  }
}

template <class Stored>
void scatter(const void* __restrict values, std::uint8_t* __restrict bytes, const AccessShape& shape, LaneMask chosen,
             bool vector) {
  const auto* lanes = static_cast<const Held<Stored>*>(values);
  const auto at = [&](unsigned lane) {
    return reinterpret_cast<Stored*>(bytes + static_cast<std::ptrdiff_t>(shape.offsets[lane]));
  };
  if (shape.halves == Halves::Contiguous && chosen == kAllLanes && !vector) {
    for (const unsigned half : {0U, kHalf}) std::copy_n(lanes + half, kHalf, at(half));
  } else {
    forEachLane(chosen, [&](unsigned lane) { storeAs<Stored>(at(lane), lanes[lane]); });
  }
}

/// The lanes whose value is not the one in memory.
template <class Stored>
LaneMask differing(const void* values, const std::uint8_t* bytes, const AccessShape& shape, bool vector) {
  Lanes<Held<Stored>> present;
  gather<Stored, Held<Stored>>(&present, bytes, shape, vector);
  LaneMask lanes = 0;
#pragma GCC unroll 4
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    const auto value = static_cast<Stored>(loadAs<Held<Stored>>(values, lane));
    lanes |= kLaneBits<LaneMask>[lane] & (0 - LaneMask{value != present[lane]});
  }
  return lanes & shape.lanes;
}

template <class Make>
auto bySize(ptx::Type type, Make make) {
  switch (type.bits) {
    case 8: return make(std::uint8_t{});
    case 16: return make(U16{});
    case 32: return make(U32{});
    case 64: return make(U64{});
    default: throw Unsupported{};
  }
}

/// The lanes that go where a later one does.
LaneMask sharingPlaces(const AccessPart& part) {
  LaneMask sharing = 0;
  forEachLane(part.lanes, [&](unsigned lane) {
    forEachLane(part.lanes & (laneBit(lane) - 1),
                [&](unsigned earlier) { sharing |= part.offset(earlier) == part.offset(lane) ? laneBit(earlier) : 0; });
  });
  return sharing;
}

class Load : public Action {
 public:
  using Gather = decltype(&gather<U32, U32>);

  Next run(Warp& warp) const override {
    if (ordered) warp.block().observeOthers(warp);
    const LaneMask lanes = guard ? warp.lanes() & warp.tools().nonZero(warp.read<void>(*guard)) : warp.lanes();
    warp.block().checker().forEachPart(warp, site, lanes, [&](const AccessPart& part) {
      if (noteRead(warp, site, part, ordered)) taint(warp, part);
      const std::uint8_t* element = part.bytes + part.start;
      for (const Slot& result : results) {
        warp.produce(result, part.lanes, [&](void* values) {
          gathers[result.isWide() ? 1 : 0](values, element, *part.shape, size != site.size);
        });
        element += size;
      }
    });
    return Next::Continue;
  }

  AccessSite site;
  std::uint32_t size = 0;
  std::array<Gather, 2> gathers{};  ///< into narrow and wide registers
  bool ordered = false;
  std::optional<Slot> guard;

 private:
  [[gnu::cold]] void taint(Warp& warp, const AccessPart& part) const {
    for (std::uint32_t i = 0; i < results.size(); ++i) {
      forEachLane(part.lanes, [&](unsigned lane) {
        const Taint found = taintAt(warp, site, part, lane, {i * size, size});
        warp.frame().setTaint(results[i], lane, found);
        if (found) warp.beginTainting();
      });
    }
  }
};

class Store : public Action {
 public:
  Next run(Warp& warp) const override {
    warp.block().checker().forEachPart(warp, site, warp.lanes(), [&](const AccessPart& part) {
      const bool mayRace = part.region->storage == Region::Storage::Shared && kind != StoreKind::Ordered;
      const LaneMask changed = mayRace ? checkRaces(warp, part) : 0;
      for (std::uint32_t i = 0; i < values.size(); ++i) {
        write(warp.read<void>(values[i]), part.bytes + part.start + i * size, *part.shape, part.lanes,
              size != site.size);
      }
      if (mayRace && !part.shape->ascending) {
        RaceDetector::reportOverwritten(
            warp, site, part, kind == StoreKind::Update ? changed & sharingPlaces(part) : changing(warp, part));
      }
      noteWrite(warp, part);
      if (mayCarryTaints(warp, part)) carryTaints(warp, part);
    });
    return Next::Continue;
  }

  AccessSite site;
  std::uint32_t size = 0;
  std::vector<Slot> values;
  decltype(&scatter<U32>) write = nullptr;
  decltype(&differing<U32>) compare = nullptr;
  StoreKind kind = StoreKind::Plain;

 private:
  [[nodiscard]] LaneMask changing(const Warp& warp, const AccessPart& part) const {
    LaneMask lanes = 0;
    for (std::uint32_t i = 0; i < values.size(); ++i) {
      lanes |= compare(warp.read<void>(values[i]), part.bytes + part.start + i * size, *part.shape, size != site.size);
    }
    return lanes;
  }

  /// Returns the lanes that are about to change something.
  LaneMask checkRaces(Warp& warp, const AccessPart& part) const {
    SharedMemory& shared = warp.block().shared();
    LaneMask changed = changing(warp, part);
    forEachLane(changed != part.lanes && shared.anyUnwritten(part) ? part.lanes & ~changed : 0, [&](unsigned lane) {
      if (shared.unwrittenBytes(part.region->offset + part.offset(lane), size) != 0) changed |= laneBit(lane);
    });
    shared.races().write(warp, site, part, changed);
    return changed;
  }

  [[gnu::cold]] void carryTaints(Warp& warp, const AccessPart& part) const {
    for (std::uint32_t i = 0; i < values.size(); ++i) {
      forEachLane(part.lanes, [&](unsigned lane) {
        carryTaint(warp, part, lane, {i * size, size}, warp.frame().taint(values[i], lane));
      });
    }
  }
};

}  // namespace

AccessSite describeFrameAccess(Decoder& d, const ptx::Operand& variable, std::uint32_t size) {
  if (variable.kind != ptx::Operand::Kind::Frame || variable.value + size > d.extent(variable).size) {
    throw Unsupported{};
  }
  const auto offset = static_cast<std::uint32_t>(d.extent(variable).offset + variable.value);
  return {.size = size, .originKind = Origin::Direct, .variable = {offset, size}, .place = &d.place()};
}

AccessSite describeAccess(Decoder& d, std::size_t position, std::uint32_t size, trace::Access access) {
  constexpr std::uint32_t kLargestAccess = 32;
  ptx::Operand address = d.operand(position);
  if (address.role != ptx::Operand::Role::Address || !std::has_single_bit(size) || size > kLargestAccess) {
    throw Unsupported{};
  }
  if (!d.isKernelParameter(address) && ptx::isDirectFrameAccess(d.function(), d.instruction(), address)) {
    return describeFrameAccess(d, address, size);
  }
  AccessSite site{.number = d.nextAccessNumber(),
                  .offset = std::exchange(address.value, 0),
                  .size = size,
                  .access = access,
                  .place = &d.place()};
  site.address = d.source(address, kB64);
  for (const ptx::Operand& origin : d.instruction().operands) {
    if (origin.role != ptx::Operand::Role::Origin || origin.position != position) continue;
    if (origin.kind == ptx::Operand::Kind::Frame && !d.isKernelParameter(origin)) {
      site.originKind = Origin::Frame;
      site.variable = d.extent(origin);
      site.variableName = d.function().frame[origin.index].name;
      if (site.variableName.starts_with("__local_depot")) site.variableName = {};
    } else {
      site.originKind = origin.isVariable() ? Origin::Variable : Origin::Value;
      if (d.holdsArgument(origin)) site.originKind = Origin::Argument;
      site.origin = d.source(origin, kB64);
      site.root = d.identify(origin);
    }
  }
  return site;
}

void emitLoad(Decoder& d, const AccessSite& site, ptx::Type type, std::vector<Slot> results, Ordering ordering,
              std::optional<Slot> guard) {
  Load load;
  load.uses = {site.address};
  load.results = std::move(results);
  load.site = site;
  load.size = type.bytes();
  load.gathers = bySize(type, [&]<class T>(T) -> std::array<Load::Gather, 2> {
    using Signed = std::make_signed_t<T>;
    if (type.isSigned()) return {gather<Signed, U32>, gather<Signed, U64>};
    return {vectorised<gather<T, U32>>(), vectorised<gather<T, U64>>()};
  });
  load.ordered = ordering == Ordering::Ordered;
  load.guard = guard;
  d.act(std::move(load));
}

void emitStore(Decoder& d, const AccessSite& site, ptx::Type type, std::vector<Slot> values, StoreKind kind) {
  Store store;
  store.uses = {site.address};
  store.site = site;
  store.size = type.bytes();
  store.values = std::move(values);
  store.write = bySize(type, []<class T>(T) { return vectorised<scatter<T>>(); });
  store.compare = bySize(type, []<class T>(T) { return vectorised<differing<T>>(); });
  store.kind = kind;
  d.act(std::move(store));
}

}  // namespace memlane::emulator::kernel
