// SPDX-License-Identifier: MIT
#include <chrono>

#include "core/emulator/kernel/instructions/families.h"
#include "core/emulator/kernel/run/thread_block.h"

namespace memlane::emulator::kernel {
namespace {

/// `axis` is 0 for a name that ends in ".x", and so on.
using Reader = U64 (*)(Warp& warp, unsigned axis);

class ReadUniform : public Action {
 public:
  Next run(Warp& warp) const override {
    warp.broadcast(results[0], read(warp, axis));
    return Next::Continue;
  }

  Reader read = nullptr;
  unsigned axis = 0;
};

class ReadThreadIndex : public Action {
 public:
  Next run(Warp& warp) const override {
    warp.produce(results[0], warp.lanes(), [&](void* values) { storeAs(values, warp.coordinates(axis)); });
    return Next::Continue;
  }

  unsigned axis = 0;
};

class ReadFrameAddress : public Action {
 public:
  Next run(Warp& warp) const override {
    warp.broadcast(results[0], kLocalWindow.address + warp.frame().localBase + offset);
    return Next::Continue;
  }

  U64 offset = 0;
};

U64 along(trace::Dim3 shape, unsigned axis) { return std::array{shape.x, shape.y, shape.z}[axis]; }
const Grid& gridOf(const Warp& warp) { return warp.block().grid(); }

/// The clock runs at 1 GHz in real time, so that a kernel which waits on it waits about as long as on a GPU.
U64 nanoseconds(Warp& /*warp*/, unsigned /*axis*/) {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

constexpr auto kUniform = std::to_array<std::pair<std::string_view, Reader>>({
    {"%ntid", [](Warp& warp, unsigned axis) { return along(gridOf(warp).launch().block, axis); }},
    {"%nctaid", [](Warp& warp, unsigned axis) { return along(gridOf(warp).launch().grid, axis); }},
    {"%ctaid", [](Warp& warp, unsigned axis) { return along(warp.block().coordinates(), axis); }},
    {"%warpid", [](Warp& warp, unsigned) -> U64 { return warp.index(); }},
    {"%nwarpid", [](Warp&, unsigned) -> U64 { return 64; }},
    {"%smid",
     [](Warp& warp, unsigned) -> U64 { return warp.block().index() % gridOf(warp).options().multiprocessors; }},
    {"%nsmid", [](Warp& warp, unsigned) -> U64 { return gridOf(warp).options().multiprocessors; }},
    {"%gridid", [](Warp&, unsigned) -> U64 { return 1; }},
    {"%clock", nanoseconds},
    {"%clock64", nanoseconds},
    {"%globaltimer", nanoseconds},
    {"%globaltimer_lo", nanoseconds},
    {"%dynamic_smem_size", [](Warp& warp, unsigned) { return gridOf(warp).launch().dynamicSharedBytes; }},
    {"%total_smem_size", [](Warp& warp, unsigned) { return gridOf(warp).regions().sharedBytes(); }},
    {"%reserved_smem_offset_1", [](Warp&, unsigned) { return kReservedShared.address; }},
    {"%envreg1", [](Warp& warp, unsigned) { return gridOf(warp).workspace() >> 32U; }},
    {"%envreg2", [](Warp& warp, unsigned) { return gridOf(warp).workspace(); }},
});

constexpr auto kByLane = std::to_array<std::pair<std::string_view, U32 (*)(unsigned lane)>>({
    {"%laneid", [](unsigned lane) { return lane; }},
    {"%lanemask_eq", [](unsigned lane) { return laneBit(lane); }},
    {"%lanemask_lt", [](unsigned lane) { return laneBit(lane) - 1; }},
    {"%lanemask_le", [](unsigned lane) { return 2 * laneBit(lane) - 1; }},
    {"%lanemask_gt", [](unsigned lane) { return ~(2 * laneBit(lane) - 1); }},
    {"%lanemask_ge", [](unsigned lane) { return ~(laneBit(lane) - 1); }},
});

template <class Read>
Slot emitRead(Decoder& d, Read read, Slot result) {
  read.results = {result};
  d.act(std::move(read));
  return result;
}

}  // namespace

Slot emitFrameAddress(Decoder& d, std::uint64_t offset) {
  ReadFrameAddress read;
  read.offset = offset;
  return emitRead(d, std::move(read), d.temporary(true));
}

Slot emitSpecialRegister(Decoder& d, std::string_view name) {
  const std::string_view stem = name.substr(0, name.find('.'));
  const unsigned axis = name.ends_with(".z") ? 2 : name.ends_with(".y") ? 1 : 0;
  for (const auto& [known, valueIn] : kByLane) {
    if (known != stem) continue;
    Lanes<U32> values;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) values[lane] = valueIn(lane);
    return d.constant(values);
  }
  const Slot result = d.instruction().isMove() ? d.result(0) : d.temporary(d.type().bits > 32);
  if (stem == "%tid" && !result.isWide()) {
    ReadThreadIndex read;
    read.axis = axis;
    return emitRead(d, std::move(read), result);
  }
  for (const auto& [known, reader] : kUniform) {
    if (known != stem) continue;
    ReadUniform read;
    read.read = reader;
    read.axis = axis;
    return emitRead(d, std::move(read), result);
  }
  throw Unsupported{"the PTX register " + std::string(name)};
}

}  // namespace memlane::emulator::kernel
