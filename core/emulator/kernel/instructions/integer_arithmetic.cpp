// SPDX-License-Identifier: MIT
#include <limits>

#include "core/emulator/kernel/instructions/families.h"

namespace memlane::emulator::kernel {
namespace {

__extension__ using U128 = unsigned __int128;
__extension__ using S128 = __int128;

constexpr auto kPlus = [](auto a, auto b) { return a + b; };
constexpr auto kMinus = [](auto a, auto b) { return a - b; };

S32 saturated(S64 value) {
  return static_cast<S32>(std::clamp<S64>(value, std::numeric_limits<S32>::min(), std::numeric_limits<S32>::max()));
}

/// a + b or a - b, with the carry or borrow that the instruction takes or gives.
void assignSum(Decoder& d, Slot a, Slot b, bool subtract) {
  if (d.has("sat")) {
    const LaneOp op = subtract ? plainOp<S32, S32>([](S64 x, S64 y) { return saturated(x - y); })
                               : plainOp<S32, S32>([](S64 x, S64 y) { return saturated(x + y); });
    return d.assign(d.apply(op, a, b));
  }
  const bool takesCarry = d.mnemonic().opcode.ends_with('c');
  if (!takesCarry && !d.has("cc")) {
    return d.assign(d.apply(subtract ? unsignedBinary(d.type(), kMinus) : unsignedBinary(d.type(), kPlus), a, b));
  }
  // As in the hardware, a - b is a + ~b + 1, and the flag is the carry of that sum.
  if (subtract) b = d.apply(byWidth(d.type(), []<class T>(T) { return plainOp<T>([](T x) -> T { return ~x; }); }), b);
  const Slot carry = takesCarry ? d.carry() : d.constant(subtract ? 1 : 0);
  const LaneOp add =
      byWidth(d.type(), []<class T>(T) { return plainOp<T, T, U32>([](T x, T y, U32 c) -> T { return x + y + c; }); });
  const LaneOp carries = byWidth(d.type(), []<class T>(T) {
    return plainOp<T, T, U32>(
        [](T x, T y, U32 c) { return c != 0 ? x >= static_cast<T>(~y) : x > static_cast<T>(~y); });
  });
  const Slot sum = d.apply(add, a, b, carry);
  if (d.has("cc")) d.move(d.carry(), d.apply(carries, a, b, carry));
  d.assign(sum);
}

void decodeAdd(Decoder& d) { assignSum(d, d.source(1), d.source(2), false); }
void decodeSubtract(Decoder& d) { assignSum(d, d.source(1), d.source(2), true); }

LaneOp highProduct(ptx::Type type) {
  if (type.bits == 16) return plainOp<U32, U32>([](U32 a, U32 b) { return a * b >> 16U; });
  if (type.bits == 32 && type.isSigned()) {
    return vectorOp<S32, S32>([](S64 a, S64 b) { return static_cast<S32>(a * b >> 32); });
  }
  if (type.bits == 32) return vectorOp<U32, U32>([](U64 a, U64 b) { return static_cast<U32>(a * b >> 32U); });
  if (type.isSigned()) return plainOp<S64, S64>([](S128 a, S128 b) { return static_cast<S64>(a * b >> 64); });
  return plainOp<U64, U64>([](U128 a, U128 b) { return static_cast<U64>(a * b >> 64U); });
}

Slot product(Decoder& d) {
  const ptx::Type type = d.type();
  const Slot a = d.extendedSource(1, type);
  const Slot b = d.extendedSource(2, type);
  LaneOp op = unsignedBinary(type, [](auto x, auto y) { return x * y; });
  if (d.has("hi")) op = highProduct(type);
  if (d.has("wide") && type.bits == 32) {
    op = type.isSigned() ? vectorOp<S32, S32>([](S64 x, S64 y) { return x * y; })
                         : vectorOp<U32, U32>([](U64 x, U64 y) { return x * y; });
  }
  return d.apply(op.with(Flow::Product), a, b);
}

void decodeMultiply(Decoder& d) { d.assign(product(d)); }

void decodeMultiplyAdd(Decoder& d) {
  const ptx::Type type = d.type();
  const bool plain = d.mnemonic().opcode == "mad" && !d.has("cc") && !d.has("hi");
  if (!plain) return assignSum(d, product(d), d.source(3), false);
  const Slot a = d.extendedSource(1, type);
  const Slot b = d.extendedSource(2, type);
  if (d.has("wide") && type.bits == 32) {
    const LaneOp op = type.isSigned() ? vectorOp<S32, S32, U64>([](S64 x, S64 y, U64 z) -> U64 { return x * y + z; })
                                      : vectorOp<U32, U32, U64>([](U64 x, U64 y, U64 z) { return x * y + z; });
    return d.assign(d.apply(op.with(Flow::Product), a, b, d.source(3, kB64)));
  }
  const LaneOp op =
      byWidth(type, []<class T>(T) { return vectorOp<T, T, T>([](T x, T y, T z) { return x * y + z; }); });
  d.assign(d.apply(op.with(Flow::Product), a, b, d.source(3)));
}

Slot product24(Decoder& d) {
  const ptx::Type narrow{d.type().kind, 24};
  const auto multiply = [](S64 a, S64 b, U32 shift) { return static_cast<U32>(a * b >> (shift % 32)); };
  const Slot a = d.extend(d.source(1), narrow);
  const Slot b = d.extend(d.source(2), narrow);
  return d.apply(plainOp<S32, S32, U32>(multiply), a, b, d.constant(d.has("hi") ? 16 : 0));
}

void decodeMultiply24(Decoder& d) { d.assign(product24(d)); }
void decodeMultiplyAdd24(Decoder& d) { assignSum(d, product24(d), d.source(3), false); }

void assignBinary(Decoder& d, const LaneOp& op) {
  d.assign(d.apply(op, d.extendedSource(1, d.type()), d.extendedSource(2, d.type())));
}

/// Dividing by zero gives all ones on a GPU, and the smallest number divided by -1 is itself.
template <class T>
T quotient(T a, T b) {
  if constexpr (sizeof(T) == 4) {
    // Doubles hold these exactly, and unlike integers can be divided by the vector.
    const double whole = static_cast<double>(a) / static_cast<double>(b == 0 ? 1 : b);
    const bool overflows = whole > std::numeric_limits<T>::max();
    return b == 0 ? ~T{0} : static_cast<T>(overflows ? std::numeric_limits<T>::min() : whole);
  } else {
    if (b == 0) return ~T{0};
    return std::is_signed_v<T> && b == ~T{0} ? static_cast<T>(0 - static_cast<U64>(a)) : a / b;
  }
}

void decodeDivide(Decoder& d) {
  assignBinary(d, signedBinary(d.type(), [](auto a, auto b) { return quotient(a, b); }));
}

void decodeRemainder(Decoder& d) {
  assignBinary(d, signedBinary(d.type(), []<class T>(T a, T b) {
                 using Unsigned = std::make_unsigned_t<T>;
                 const Unsigned rest =
                     static_cast<Unsigned>(a) - static_cast<Unsigned>(quotient(a, b)) * static_cast<Unsigned>(b);
                 return b == 0 ? ~Unsigned{0} : rest;
               }));
}

void decodeMinimum(Decoder& d) {
  assignBinary(d, signedBinary(d.type(), [](auto a, auto b) { return a < b ? a : b; }));
}

void decodeMaximum(Decoder& d) {
  assignBinary(d, signedBinary(d.type(), [](auto a, auto b) { return a > b ? a : b; }));
}

void decodeNegate(Decoder& d) {
  d.assign(d.apply(unsignedBinary(d.type(), kMinus), d.constant(0, d.type().bits > 32), d.source(1)));
}

constexpr auto kDistance = []<class T>(T a, T b) {
  using Unsigned = std::make_unsigned_t<T>;
  return a < b ? static_cast<Unsigned>(b) - static_cast<Unsigned>(a)
               : static_cast<Unsigned>(a) - static_cast<Unsigned>(b);
};

void decodeAbsolute(Decoder& d) {
  d.assign(
      d.apply(signedBinary(d.type(), kDistance), d.extendedSource(1, d.type()), d.constant(0, d.type().bits > 32)));
}

void decodeSumOfDistances(Decoder& d) {
  const Slot distance =
      d.apply(signedBinary(d.type(), kDistance), d.extendedSource(1, d.type()), d.extendedSource(2, d.type()));
  assignSum(d, distance, d.source(3), false);
}

/// Element `index` of an operand that packs several of `bits` each, extended as `type` says.
Slot packed(Decoder& d, std::size_t position, ptx::Type type, std::uint8_t bits, unsigned index) {
  const LaneOp shift = plainOp<U32, U32>([](U32 a, U32 amount) { return a >> (amount % 32); });
  return d.extend(d.apply(shift, d.source(position, kB32), d.constant(index * bits)), {type.kind, bits});
}

void decodeDotProduct(Decoder& d) {
  const unsigned count = d.mnemonic().opcode == "dp4a" ? 4 : 2;
  const LaneOp accumulate = plainOp<U32, U32, U32>([](U32 a, U32 b, U32 sum) { return a * b + sum; });
  Slot sum = d.source(3, kB32);
  for (unsigned index = 0; index < count; ++index) {
    sum = d.apply(accumulate, packed(d, 1, d.type(0), 32 / count, index),
                  packed(d, 2, d.type(1), 8, index + (d.has("hi") ? 2 : 0)), sum);
  }
  d.assign(sum);
}

/// The one video instruction that the compiler still emits for the SIMD intrinsics.
void decodeByteDistances(Decoder& d) {
  const LaneOp pack =
      plainOp<U32, U32, U32>([](U32 rest, U32 byte, U32 limit) { return rest << 8U | std::min(byte, limit); });
  const Slot limit = d.constant(d.has("sat") && d.type().isSigned() ? 127 : 255);
  Slot result = d.has("add") ? d.source(3, kB32) : d.constant(0);
  for (unsigned index = 4; index-- > 0;) {
    const Slot distance =
        d.apply(vectorOp<S32, S32>(kDistance), packed(d, 1, d.type(1), 8, index), packed(d, 2, d.type(2), 8, index));
    result = d.apply(d.has("add") ? vectorOp<U32, U32>(kPlus) : pack, result, distance, limit);
  }
  d.assign(result);
}

constexpr auto kOpcodes = std::to_array<Opcode>({
    {"add", decodeAdd, "sat cc"},
    {"addc", decodeAdd, "cc"},
    {"sub", decodeSubtract, "sat cc"},
    {"subc", decodeSubtract, "cc"},
    {"mul", decodeMultiply, "lo hi wide"},
    {"mad", decodeMultiplyAdd, "lo hi wide sat cc"},
    {"madc", decodeMultiplyAdd, "lo hi cc"},
    {"mul24", decodeMultiply24, "lo hi"},
    {"mad24", decodeMultiplyAdd24, "lo hi sat"},
    {"div", decodeDivide},
    {"rem", decodeRemainder},
    {"min", decodeMinimum},
    {"max", decodeMaximum},
    {"neg", decodeNegate},
    {"abs", decodeAbsolute},
    {"sad", decodeSumOfDistances},
    {"dp4a", decodeDotProduct},
    {"dp2a", decodeDotProduct, "lo hi"},
    {"vabsdiff4", decodeByteDistances, "add sat"},
});

}  // namespace

Family integerFamily() { return kOpcodes; }

}  // namespace memlane::emulator::kernel
