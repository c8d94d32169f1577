// SPDX-License-Identifier: MIT
#include <limits>

#include "core/emulator/kernel/code/windows.h"
#include "core/emulator/kernel/instructions/float_values.h"

namespace memlane::emulator::kernel {
namespace {

void decodeMove(Decoder& d) {
  const ptx::Type type = d.type();
  const std::size_t parts = std::max(d.operands(0).size(), d.operands(1).size());
  if (parts <= 1) return d.assign(d.source(1));

  const ptx::Type part{ptx::Type::Kind::Unsigned, static_cast<std::uint8_t>(type.bits / parts)};
  if (d.operands(0).size() > 1) {
    const LaneOp extract = byWidth(type, []<class T>(T) {
      return vectorOp<T, U32>([](T whole, U32 shift) { return static_cast<U32>(whole >> (shift % (8 * sizeof(T)))); });
    });
    const Slot whole = d.source(1);
    for (std::size_t i = 0; i < parts; ++i) {
      d.assign(d.apply(extract.with(Flow::Drop), whole, d.constant(i * part.bits)), part, i);
    }
    return;
  }
  const LaneOp insert = byWidth(type, []<class T>(T) {
    return vectorOp<T, U32, U32>([](T low, T high, U32 shift) -> T { return low | high << (shift % (8 * sizeof(T))); });
  });
  Slot whole = d.constant(0, type.bits > 32);
  for (std::size_t i = 0; i < parts; ++i) {
    whole = d.apply(insert.with(Flow::Drop), whole, d.extend(d.source(d.operand(1, i), part), part),
                    d.constant(i * part.bits));
  }
  d.assign(whole);
}

U64 greatest(ptx::Type type) { return ~U64{0} >> (64U - type.bits + (type.isSigned() ? 1 : 0)); }
S64 least(ptx::Type type) { return type.isSigned() ? static_cast<S64>(~greatest(type)) : 0; }

/// Brings an integer of type `from` into the range of `to`; the result has 64 bits.
Slot clampInteger(Decoder& d, Slot value, ptx::Type from, ptx::Type to) {
  const LaneOp op = bySignAndWidth(from, []<class T>(T) {
    return plainOp<T, S64, U64>([](T a, S64 low, U64 high) -> U64 {
      if (std::cmp_less(a, low)) return low;
      return std::cmp_greater(a, high) ? high : a;
    });
  });
  return d.apply(op, value, d.constant(least(to), true), d.constant(greatest(to), true));
}

void convertInteger(Decoder& d, ptx::Type to, ptx::Type from) {
  const Slot value = d.extendedSource(1, from);
  if (d.has("sat")) return d.assign(clampInteger(d, value, from, to));
  if (to.bits == 64) return d.assign(value, from);
  d.assign(d.extend(d.resize(value, false, false), to));
}

void convertIntegerToFloat(Decoder& d, ptx::Type to, ptx::Type from) {
  LaneOp op = byPrecision(to, [&]<class To>(To) {
    return bySignAndWidth(from,
                          []<class From>(From) { return vectorOp<From>([](From a) { return static_cast<To>(a); }); });
  });
  if (from.bits == 64 || !op.wide) op = op.with(d.rounding());
  d.assign(floatResult(d, d.apply(op, d.extendedSource(1, from)), to));
}

Slot roundToWhole(Decoder& d, Slot value, ptx::Type type) {
  const LaneOp op = byPrecision(type, [&]<class T>(T) {
    switch (d.rounding()) {
      case Rounding::Zero: return vectorOp<T>([](T a) { return canonical(std::trunc(a)); });
      case Rounding::Down: return vectorOp<T>([](T a) { return canonical(std::floor(a)); });
      case Rounding::Up: return vectorOp<T>([](T a) { return canonical(std::ceil(a)); });
      default: return vectorOp<T>([](T a) { return canonical(std::nearbyint(a)); });
    }
  });
  return d.apply(op, value);
}

template <class To, class From>
To saturatingCast(From value, To ifNan) {
  constexpr auto kLow = static_cast<From>(std::numeric_limits<To>::min());
  constexpr From kPastHigh = static_cast<From>(To{1} << (std::numeric_limits<To>::digits - 1)) * 2;
  const From raised = value > kLow ? value : kLow;
  const To inRange = static_cast<To>(raised < kPastHigh ? raised : 0);
  const To clamped = raised < kPastHigh ? inRange : std::numeric_limits<To>::max();
  return std::isnan(value) ? ifNan : clamped;
}

void convertFloatToInteger(Decoder& d, ptx::Type to, ptx::Type from) {
  Slot value = floatSource(d, 1, from);
  if (d.rounding() != Rounding::Zero) value = roundToWhole(d, value, from);
  const LaneOp op = byPrecision(from, [&]<class From>(From) {
    return bySignAndWidth(
        to, []<class To>(To) { return vectorOp<From, To>([](From a, To ifNan) { return saturatingCast(a, ifNan); }); });
  });
  const U64 topBit = to.isSigned() ? least(to) : U64{1} << (to.bits - 1U);
  value = d.apply(op, value, d.constant(from.bits == 64 || to.bits == 64 ? topBit : 0, to.bits == 64));
  d.assign(to.bits < 32 ? clampInteger(d, value, to, to) : value);
}

Slot convertFloat(Decoder& d, std::size_t position, ptx::Type to, ptx::Type from) {
  Slot value = floatSource(d, position, from);
  if (d.has("rni") || d.has("rzi") || d.has("rmi") || d.has("rpi")) value = roundToWhole(d, value, from);
  const bool wide = byPrecision(to, []<class T>(T) { return sizeof(T) == 8; });
  if (wide && !value.isWide()) value = d.apply(vectorOp<float>([](float a) { return double{a}; }), value);
  if (!wide && value.isWide()) {
    const LaneOp narrow = from.isHalf() ? plainOp<double>([](double a) { return canonical(static_cast<float>(a)); })
                                        : vectorOp<double>([](double a) { return static_cast<float>(a); });
    value = d.apply(narrow.with(d.rounding()), value);
  }
  return floatResult(d, value, to);
}

void decodeConvert(Decoder& d) {
  const ptx::Type to = d.type(0);
  const ptx::Type from = d.type(1);
  if (to.kind == ptx::Type::Kind::TensorFloat && d.has("rna")) {
    const LaneOp op = plainOp<U32>(
        [](U32 bits) { return (std::isfinite(std::bit_cast<float>(bits)) ? bits + 0x1000 : bits) & ~0x1fffU; });
    return d.assign(d.apply(op, d.source(1, from)));
  }
  if (from.kind == ptx::Type::Kind::BrainFloat && to.isFloat() && to.bits == 32 && !d.has("ftz")) {
    return d.assign(d.apply(vectorOp<U32>([](U32 bits) { return bits << 16U; }), d.source(1, from)));
  }
  if (to.isInteger() && from.isInteger()) return convertInteger(d, to, from);
  if (to.isFloat() && from.isInteger()) return convertIntegerToFloat(d, to, from);
  if (to.isInteger() && from.isFloat()) return convertFloatToInteger(d, to, from);
  if (!to.isFloat() || !from.isFloat()) throw Unsupported{};
  d.assign(eachElement(d, to, [&](unsigned element) { return convertFloat(d, to.pair ? 2 - element : 1, to, from); }));
}

void decodeIsInSpace(Decoder& d) {
  const LaneOp within = plainOp<U64, U64, U64>([](U64 address, U64 start, U64 size) { return address - start < size; });
  constexpr auto kWindows = std::to_array<std::pair<std::string_view, layout::Range>>({
      {"shared", kSharedWindow},
      {"local", kLocalWindow},
      {"param", kParameterWindow},
      {"global", {kParameterWindow.end(), ~U64{0} >> 1U}},
      {"const", {}},  // constants are global memory here
  });
  const layout::Range window = chosenBy(d, kWindows);
  d.assign(d.apply(within, d.source(1, kB64), d.constant(window.address, true), d.constant(window.size, true)),
           kPredicate);
}

constexpr auto kOpcodes = std::to_array<Opcode>({
    {"mov", decodeMove},
    {"cvt", decodeConvert, "rn rz rm rp rni rzi rmi rpi rna ftz sat relu"},
    {"isspacep", decodeIsInSpace, "shared local param global const"},
});

}  // namespace

Family conversionFamily() { return kOpcodes; }

}  // namespace memlane::emulator::kernel
