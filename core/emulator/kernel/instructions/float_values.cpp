// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/instructions/float_values.h"

#include "core/emulator/kernel/instructions/half_floats.h"

namespace memlane::emulator::kernel {
namespace {

HalfFormat formatOf(ptx::Type type) {
  return type.kind == ptx::Type::Kind::BrainFloat ? HalfFormat::Brain : HalfFormat::Ieee;
}

Slot flushIfAsked(Decoder& d, Slot bits, ptx::Type type) {
  // In a conversion, .ftz is about the f32 side alone.
  if (!d.has("ftz") || type.bits == 64 || (type.isHalf() && d.mnemonic().opcode == "cvt")) return bits;
  if (!type.isHalf()) return d.apply(vectorOp<float>([](float a) { return flushed(a); }), bits);
  const LaneOp op = plainOp<U16, U32>([](U32 a, U32 smallest) { return (a & 0x7fffU) < smallest ? a & 0x8000U : a; });
  return d.apply(op, bits, d.constant(1U << static_cast<unsigned>(formatOf(type))));
}

}  // namespace

Slot floatSource(Decoder& d, std::size_t position, ptx::Type type, unsigned element) {
  Slot bits = d.source(position, type);
  if (element == 1) bits = d.apply(plainOp<U32>([](U32 pair) { return pair >> 16U; }), bits);
  bits = flushIfAsked(d, bits, type);
  if (!type.isHalf()) return bits;
  return d.apply(formatOf(type) == HalfFormat::Brain
                     ? plainOp<U16>([](U16 a) { return fromHalf(a, HalfFormat::Brain); })
                     : plainOp<U16>([](U16 a) { return fromHalf(a, HalfFormat::Ieee); }),
                 bits);
}

Slot floatResult(Decoder& d, Slot value, ptx::Type type) {
  if (d.has("sat")) {
    const auto clamp = []<class T>(T a) -> T { return a > 0 ? std::min(a, T{1}) : 0; };
    value = d.apply(byPrecision(type, [=]<class T>(T) { return vectorOp<T>(clamp); }), value);
  }
  if (type.isHalf()) {
    if (d.has("relu")) value = d.apply(plainOp<double>([](double a) { return a <= 0 ? 0.0 : a; }), value);
    const LaneOp round = plainOp<double, HalfFormat, Rounding>(
        [](double a, HalfFormat format, Rounding rounding) { return toHalf(a, format, rounding); });
    value =
        d.apply(round, value, d.constant(static_cast<U64>(formatOf(type))), d.constant(static_cast<U64>(d.rounding())));
  }
  return flushIfAsked(d, value, type);
}

Slot packPair(Decoder& d, Slot low, Slot high) {
  return d.apply(vectorOp<U32, U32>([](U32 a, U32 b) { return (a & 0xffffU) | b << 16U; }), low, high);
}

}  // namespace memlane::emulator::kernel
