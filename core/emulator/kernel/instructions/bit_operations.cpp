// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/instructions/families.h"

namespace memlane::emulator::kernel {
namespace {

template <class T>
constexpr unsigned kBits = sizeof(T) * 8;

/// The lowest `count` bits, for any count.
template <class T>
constexpr T lowBits(U32 count) {
  return count >= kBits<T> ? ~T{0} : (T{1} << count) - 1;
}

template <class T>
constexpr T shiftedLeft(T value, U32 amount) {
  return amount >= kBits<T> ? 0 : value << (amount % kBits<T>);
}

/// Masking with a constant is how a bit field is written, which may well be the first write to its byte.
Flow logicFlow(const Decoder& d, Flow withRegister) { return d.operand(2).isImmediate() ? Flow::Drop : withRegister; }

/// Shifting by whole bytes is how optimised code takes a struct apart.
Flow shiftFlow(const Decoder& d) {
  return d.operand(2).isImmediate() && d.operand(2).value % 8 == 0 ? Flow::Drop : Flow::Compute;
}

void assignLogic(Decoder& d, const LaneOp& op) { d.assign(d.apply(op, d.source(1), d.source(2))); }

LaneOp exclusiveOr(ptx::Type type) {
  return unsignedBinary(type, [](auto a, auto b) { return a ^ b; });
}

void decodeAnd(Decoder& d) {
  assignLogic(d, unsignedBinary(d.type(), [](auto a, auto b) { return a & b; }).with(logicFlow(d, Flow::Product)));
}

void decodeOr(Decoder& d) {
  const Flow flow = logicFlow(d, d.type().bits == 1 ? Flow::Either : Flow::Compute);
  assignLogic(d, unsignedBinary(d.type(), [](auto a, auto b) { return a | b; }).with(flow));
}

void decodeXor(Decoder& d) { assignLogic(d, exclusiveOr(d.type())); }

void decodeNot(Decoder& d) {
  d.assign(d.apply(exclusiveOr(d.type()), d.source(1), d.constant(lowBits<U64>(d.type().bits), d.type().bits > 32)));
}

void decodeLogicalNot(Decoder& d) {
  const LaneOp op = byWidth(d.type(), []<class T>(T) { return plainOp<T>([](T a) { return T{a == 0}; }); });
  d.assign(d.apply(op, d.extendedSource(1, d.type())));
}

LaneOp selectBits(ptx::Type type) {
  return byWidth(type, []<class T>(T) {
    return plainOp<T, T, T>([](T mask, T ones, T zeros) { return (mask & ones) | (~mask & zeros); }).with(Flow::Drop);
  });
}

void decodeTruthTable(Decoder& d) {
  const LaneOp half = plainOp<U32, U32, U32>([](U32 b, U32 c, U32 table) {
    const auto row = [&](unsigned index) { return 0 - ((table >> index) & 1U); };
    return (b & c & row(3)) | (b & ~c & row(2)) | (~b & c & row(1)) | (~b & ~c & row(0));
  });
  const U64 table = d.operand(4).value;
  const Slot ones = d.apply(half, d.source(2), d.source(3), d.constant(table >> 4U));
  const Slot zeros = d.apply(half, d.source(2), d.source(3), d.constant(table));
  d.assign(d.apply(selectBits(kB32), d.source(1), ones, zeros));
}

LaneOp shiftLeft(ptx::Type type) {
  return byWidth(type, []<class T>(T) { return vectorOp<T, U32>([](T a, U32 n) { return shiftedLeft(a, n); }); });
}

void decodeShiftLeft(Decoder& d) {
  d.assign(d.apply(shiftLeft(d.type()).with(shiftFlow(d)), d.source(1), d.source(2, kB32)));
}

void decodeShiftRight(Decoder& d) {
  const LaneOp op = bySignAndWidth(d.type(), []<class T>(T) {
    return vectorOp<T, U32>([](T a, U32 amount) -> T {
      const T shifted = a >> (amount < kBits<T> ? amount : kBits<T> - 1);
      return std::is_signed_v<T> || amount < kBits<T> ? shifted : 0;
    });
  });
  d.assign(d.apply(op.with(shiftFlow(d)), d.extendedSource(1, d.type()), d.source(2, kB32)));
}

/// A count of bits as ".clamp" or ".wrap" has it.
Slot limitedCount(Decoder& d, std::size_t position) {
  const LaneOp op = d.has("clamp") ? plainOp<U32>([](U32 count) { return std::min(count, 32U); })
                                   : plainOp<U32>([](U32 count) { return count % 32; });
  return d.apply(op, d.source(position, kB32));
}

void decodeFunnelShift(Decoder& d) {
  const LaneOp op =
      d.has("l")
          ? vectorOp<U32, U32, U32>(
                [](U64 a, U64 b, U32 n) { return static_cast<U32>((b << 32U | a) << (n % 64) >> 32U); })
          : vectorOp<U32, U32, U32>([](U64 a, U64 b, U32 n) { return static_cast<U32>((b << 32U | a) >> (n % 64)); });
  d.assign(d.apply(op, d.source(1), d.source(2), limitedCount(d, 3)));
}

template <class Function>
void assignUnary(Decoder& d, Function function) {
  d.assign(d.apply(byWidth(d.type(), [=]<class T>(T) { return plainOp<T>(function); }), d.source(1)));
}

void decodePopulationCount(Decoder& d) {
  d.assign(d.apply(byWidth(d.type(), []<class T>(T) { return vectorOp<T>([](T a) { return std::popcount(a); }); }),
                   d.source(1)));
}

void decodeLeadingZeros(Decoder& d) {
  assignUnary(d, [](auto a) { return std::countl_zero(a); });
}

void decodeReverse(Decoder& d) {
  assignUnary(d, []<class T>(T a) {
    T mask = ~T{0};
    for (unsigned width = kBits<T> / 2; width > 0; width /= 2) {
      mask ^= mask << width;
      a = ((a >> width) & mask) | ((a << width) & ~mask);
    }
    return a;
  });
}

void decodeFindHighest(Decoder& d) {
  const LaneOp op = bySignAndWidth(d.type(), []<class T>(T) {
    return plainOp<T, U32>([](T a, U32 asShift) -> U32 {
      const std::make_unsigned_t<T> bits = std::cmp_less(a, 0) ? ~a : a;
      if (bits == 0) return ~U32{0};
      return asShift != 0 ? std::countl_zero(bits) : std::bit_width(bits) - 1;
    });
  });
  d.assign(d.apply(op, d.source(1), d.constant(d.has("shiftamt") ? 1 : 0)));
}

void decodeFindNth(Decoder& d) {
  const LaneOp op = plainOp<U32, U32, S32>([](U32 mask, U32 position, S64 offset) {
    if (offset == 0) return position < 32 && hasLane(mask, position) ? position : ~U32{0};
    for (S64 wanted = std::abs(offset); position < 32; position += offset > 0 ? 1 : -1) {
      if (hasLane(mask, position) && --wanted == 0) return position;
    }
    return ~U32{0};
  });
  d.assign(d.apply(op, d.source(1), d.source(2), d.source(3)));
}

template <class T>
T extractField(T value, U32 position, U32 length) {
  using Unsigned = std::make_unsigned_t<T>;
  if (length == 0) return 0;
  const U32 inside = position < kBits<T> ? std::min(length, kBits<T> - position) : 0;
  const Unsigned field = (static_cast<Unsigned>(value) >> (position % kBits<T>)) & lowBits<Unsigned>(inside);
  const bool negative = std::is_signed_v<T> &&
                        ((static_cast<Unsigned>(value) >> std::min(position + length - 1, kBits<T> - 1)) & 1U) != 0;
  return negative ? field | ~lowBits<Unsigned>(inside) : field;
}

LaneOp extractOp(ptx::Type type) {
  return bySignAndWidth(type, []<class T>(T) {
    return plainOp<T, U32, U32>(
        [](T a, U32 position, U32 length) { return extractField(a, position % 256, length % 256); });
  });
}

void decodeExtract(Decoder& d) {
  d.assign(d.apply(extractOp(d.type()).with(Flow::Drop), d.source(1), d.source(2, kB32), d.source(3, kB32)));
}

void decodeExtend(Decoder& d) {
  d.assign(d.apply(extractOp(d.type()), d.source(1), d.constant(0), limitedCount(d, 2)));
}

LaneOp fieldMask(ptx::Type type) {
  return byWidth(type, []<class T>(T) {
    return plainOp<U32, U32>(
        [](U32 position, U32 length) { return shiftedLeft(lowBits<T>(length % 256), position % 256); });
  });
}

void decodeInsert(Decoder& d) {
  const Slot position = d.extend(d.source(3, kB32), {ptx::Type::Kind::Unsigned, 8});
  const Slot mask = d.apply(fieldMask(d.type()), position, d.source(4, kB32));
  d.assign(d.apply(selectBits(d.type()), mask, d.apply(shiftLeft(d.type()), d.source(1), position), d.source(2)));
}

void decodeMask(Decoder& d) { d.assign(d.apply(fieldMask(kB32), limitedCount(d, 1), limitedCount(d, 2))); }

void decodePermute(Decoder& d) {
  // The four selectors that each mode chooses among, the first one lowest.
  constexpr auto kModes = std::to_array<std::pair<std::string_view, U64>>({
      {"f4e", 0x6543'5432'4321'3210},
      {"b4e", 0x0123'7012'6701'5670},
      {"rc8", 0x3333'2222'1111'0000},
      {"ecl", 0x3333'3222'3211'3210},
      {"ecr", 0x3210'2210'1110'0000},
      {"rc16", 0x3232'1010'3232'1010},
  });
  Slot selector = d.source(3);
  if (!d.mnemonic().modifiers.empty()) {
    const LaneOp choose =
        plainOp<U64, U32>([](U64 selectors, U32 index) { return static_cast<U32>(selectors >> (index % 4 * 16)); });
    selector = d.apply(choose, d.constant(chosenBy(d, kModes), true), selector);
  }
  const LaneOp op = vectorOp<U32, U32, U32>([](U32 a, U32 b, U32 selectors) {
    U32 result = 0;
    for (unsigned byte = 0; byte < 4; ++byte, selectors >>= 4U) {
      const U32 picked = (((selectors & 4U) != 0 ? b : a) >> (selectors % 4 * 8)) & 0xffU;
      result |= ((selectors & 8U) != 0 ? (picked >> 7U) * 0xffU : picked) << (byte * 8);
    }
    return result;
  });
  d.assign(d.apply(op.with(Flow::Drop), d.source(1), d.source(2), selector));
}

constexpr auto kOpcodes = std::to_array<Opcode>({
    {"and", decodeAnd},
    {"or", decodeOr},
    {"xor", decodeXor},
    {"not", decodeNot},
    {"cnot", decodeLogicalNot},
    {"lop3", decodeTruthTable},
    {"shl", decodeShiftLeft},
    {"shr", decodeShiftRight},
    {"shf", decodeFunnelShift, "l r clamp wrap"},
    {"popc", decodePopulationCount},
    {"clz", decodeLeadingZeros},
    {"brev", decodeReverse},
    {"bfind", decodeFindHighest, "shiftamt"},
    {"fns", decodeFindNth},
    {"bfe", decodeExtract},
    {"bfi", decodeInsert},
    {"szext", decodeExtend, "clamp wrap"},
    {"bmsk", decodeMask, "clamp wrap"},
    {"prmt", decodePermute, "f4e b4e rc8 ecl ecr rc16"},
});

}  // namespace

Family bitFamily() { return kOpcodes; }

}  // namespace memlane::emulator::kernel
