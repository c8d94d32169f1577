// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/instructions/families.h"
#include "core/emulator/kernel/instructions/transfers.h"
#include "core/emulator/kernel/run/thread_block.h"
#include "core/ptx/frame_promotion.h"

namespace memlane::emulator::kernel {
namespace {

class LoadArgument : public Action {
 public:
  Next run(Warp& warp) const override {
    const std::uint8_t* bytes = warp.block().grid().launch().arguments.data() + offset;
    for (const Slot result : results) {
      U64 value = 0;
      for (unsigned byte = 0; byte < size; ++byte) value |= U64{*bytes++} << (8 * byte);
      warp.broadcast(result, (value ^ sign) - sign);
    }
    return Next::Continue;
  }

  std::uint32_t offset = 0;
  std::uint32_t size = 0;
  U64 sign = 0;  ///< the bit to extend
};

Ordering orderingOf(const Decoder& d) { return ptx::isOrdered(d.instruction()) ? Ordering::Ordered : Ordering::Plain; }

void decodeLoad(Decoder& d) {
  const ptx::Type type = d.type();
  std::vector<Slot> results;
  for (std::size_t i = 0; i < d.operands(0).size(); ++i) results.push_back(d.result(i));
  const ptx::Operand& address = d.operand(1);
  if (d.isKernelParameter(address) && ptx::isDirectFrameAccess(d.function(), d.instruction(), address)) {
    LoadArgument load;
    load.results = std::move(results);
    load.offset = d.extent(address).offset + address.value;
    load.size = type.bytes();
    load.sign = type.isSigned() ? U64{1} << (type.bits - 1U) : 0;
    return d.act(std::move(load));
  }
  const AccessSite site = describeAccess(d, 1, type.bytes() * results.size(), trace::Access::Read);
  emitLoad(d, site, type, std::move(results), orderingOf(d));
}

void decodeStore(Decoder& d) {
  std::vector<Slot> values;
  for (const ptx::Operand& value : d.operands(1)) values.push_back(d.source(value, d.type()));
  const AccessSite site = describeAccess(d, 0, d.type().bytes() * values.size(), trace::Access::Write);
  const StoreKind unordered =
      ptx::addsToItself(d.instruction(), d.precedingInstructions()) ? StoreKind::Update : StoreKind::Plain;
  emitStore(d, site, d.type(), std::move(values), orderingOf(d) == Ordering::Ordered ? StoreKind::Ordered : unordered);
}

/// cp.async is done at once, which leaves nothing to commit or wait for.
void decodeAsynchronousCopy(Decoder& d) {
  if (!d.has("async")) throw Unsupported{};
  if (!d.has("global")) return;
  const std::uint32_t size = d.operand(2).value;
  const AccessSite destination = describeAccess(d, 0, size, trace::Access::Write);
  AccessSite source = describeAccess(d, 1, size, trace::Access::Read);
  std::vector<Slot> words(size / 4);
  std::ranges::generate(words, [&] { return d.temporary(false); });

  const std::span<const ptx::Operand> limit = d.operands(3);
  const auto bitsOf = [&](const ptx::Operand& operand) {
    return operand.isRegister() ? d.function().registerBits[operand.index] : 32;
  };
  if (limit.empty() || bitsOf(limit[0]) == 64 || (limit[0].isImmediate() && limit[0].value == size)) {
    emitLoad(d, source, kB32, words);
    return emitStore(d, destination, kB32, words);
  }
  // Only so many bytes are read, or none if a predicate holds; zeros are written for the rest.
  Slot count = d.source(limit[0], kB32);
  if (bitsOf(limit[0]) == 1) count = d.apply(plainOp<U32>([](U32 ignore) { return ignore != 0 ? 0 : ~U32{0}; }), count);
  const LaneOp reaches = plainOp<U32, U32>([](U32 bytes, U32 offset) { return bytes > offset; });
  const LaneOp cut = plainOp<U32, U32, U32>([](U32 word, U32 bytes, U32 offset) {
    return bytes <= offset ? 0 : static_cast<U32>(word & ((U64{1} << (8 * std::min(bytes - offset, 4U))) - 1));
  });
  source.size = 4;
  for (std::uint32_t i = 0; i < words.size(); ++i, source.offset += 4) {
    emitLoad(d, source, kB32, {words[i]}, Ordering::Plain, d.apply(reaches, count, d.constant(4 * i)));
    words[i] = d.apply(cut.with(Flow::Move), words[i], count, d.constant(4 * i));
  }
  emitStore(d, destination, kB32, words);
}

void decodeHint(Decoder& /*decoder*/) {}

constexpr std::string_view kAccessing =
    "global shared local const param func entry v2 v4 v8 weak volatile relaxed acquire release mmio cta cluster gpu "
    "sys "
    "nc ca cg cs lu cv wb wt L1 L2";

constexpr auto kOpcodes = std::to_array<Opcode>({
    {"ld", decodeLoad, kAccessing},
    {"ldu", decodeLoad, kAccessing},
    {"st", decodeStore, kAccessing},
    {"cp", decodeAsynchronousCopy, "async ca cg shared global L2 commit_group wait_group wait_all mbarrier arrive"},
    {"prefetch", decodeHint, "global local L1 L2"},
    {"prefetchu", decodeHint, "L1"},
    {"applypriority", decodeHint, "global L2"},
    {"discard", decodeHint, "global L2"},
    {"createpolicy", [](Decoder& d) { d.assign(d.constant(0, true)); }, "fractional range cvt global L2"},
});

}  // namespace

Family memoryFamily() { return kOpcodes; }

}  // namespace memlane::emulator::kernel
