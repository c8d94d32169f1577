// SPDX-License-Identifier: MIT
#include <functional>

#include "core/emulator/kernel/instructions/float_values.h"

namespace memlane::emulator::kernel {
namespace {

enum class Relation : std::uint8_t { Equal, Less, LessOrEqual, LessOrGreater, Ordered };

/// Every comparison is one of a few relations, perhaps with its operands swapped, perhaps negated.
struct Comparison {
  Relation relation;
  bool swapped = false;
  bool negated = false;
};

constexpr auto kComparisons = std::to_array<std::pair<std::string_view, Comparison>>({
    {"eq", {Relation::Equal}},
    {"ne", {Relation::LessOrGreater}},
    {"lt", {Relation::Less}},
    {"le", {Relation::LessOrEqual}},
    {"gt", {Relation::Less, true}},
    {"ge", {Relation::LessOrEqual, true}},
    {"lo", {Relation::Less}},
    {"ls", {Relation::LessOrEqual}},
    {"hi", {Relation::Less, true}},
    {"hs", {Relation::LessOrEqual, true}},
    {"equ", {Relation::LessOrGreater, false, true}},
    {"neu", {Relation::Equal, false, true}},
    {"ltu", {Relation::LessOrEqual, true, true}},
    {"leu", {Relation::Less, true, true}},
    {"gtu", {Relation::LessOrEqual, false, true}},
    {"geu", {Relation::Less, false, true}},
    {"num", {Relation::Ordered}},
    {"nan", {Relation::Ordered, false, true}},
});

template <class T>
LaneOp relationOp(Relation relation) {
  const auto op = []<class Holds>(Holds) {
    return vectorOp<T, T, U32>([](T a, T b, U32 negated) { return (Holds{}(a, b) ? 1U : 0U) ^ negated; });
  };
  if (relation == Relation::Equal) return op(std::equal_to<T>());
  if (relation == Relation::Less) return op(std::less<T>());
  if (relation == Relation::LessOrEqual) return op(std::less_equal<T>());
  if constexpr (std::is_floating_point_v<T>) {
    if (relation == Relation::Ordered) return op([](T a, T b) { return !std::isunordered(a, b); });
    return op([](T a, T b) { return std::islessgreater(a, b); });
  } else {
    return op(std::not_equal_to<T>());
  }
}

/// Operand 1 against operand 2, and then combined with the predicate after them, if the instruction has one.
Slot compare(Decoder& d, ptx::Type type, unsigned element, bool opposite) {
  const Comparison comparison = chosenBy(d, kComparisons);
  const auto pick = [&]<class T>(T) { return relationOp<T>(comparison.relation); };
  const auto source = [&](std::size_t position) {
    return type.isFloat() ? floatSource(d, position, type, element) : d.extendedSource(position, type);
  };
  const Slot result =
      d.apply(type.isFloat() ? byPrecision(type, pick) : bySignAndWidth(type, pick), source(comparison.swapped ? 2 : 1),
              source(comparison.swapped ? 1 : 2), d.constant(comparison.negated != opposite ? 1 : 0));
  if (d.operands(3).empty()) return result;
  LaneOp combine = plainOp<U32, U32>(std::bit_xor<>());
  if (d.has("and")) combine = plainOp<U32, U32>(std::bit_and<>()).with(Flow::Product);
  if (d.has("or")) combine = plainOp<U32, U32>(std::bit_or<>()).with(Flow::Either);
  return d.apply(combine, result, d.source(3, kPredicate));
}

void decodeSetPredicate(Decoder& d) {
  const Slot first = compare(d, d.type(), 0, false);
  if (d.operands(0).size() > 1) d.assign(compare(d, d.type(), d.type().pair ? 1 : 0, !d.type().pair), kPredicate, 1);
  d.assign(first, kPredicate);
}

LaneOp selectOp(ptx::Type type) {
  return byWidth(type, []<class T>(T) {
    return vectorOp<T, T, U32>([](T a, T b, U32 first) { return first != 0 ? a : b; }).with(Flow::Select);
  });
}

U32 bitsOfTrue(ptx::Type type) {
  if (type.kind == ptx::Type::Kind::BrainFloat) return 0x3f80;
  if (type.isFloat()) return type.isHalf() ? 0x3c00 : std::bit_cast<U32>(1.0F);
  return ~U32{0};
}

void decodeSet(Decoder& d) {
  d.assign(eachElement(d, d.type(1), [&](unsigned element) {
    return d.apply(selectOp(kB32), d.constant(bitsOfTrue(d.type())), d.constant(0),
                   compare(d, d.type(1), element, false));
  }));
}

void decodeSelect(Decoder& d) {
  d.assign(d.apply(selectOp(d.type()), d.source(1), d.source(2), d.source(3, kPredicate)));
}

void decodeSelectBySign(Decoder& d) {
  const bool real = d.type(1).isFloat();
  const Slot first = d.apply(real ? relationOp<float>(Relation::LessOrEqual) : relationOp<S32>(Relation::LessOrEqual),
                             d.constant(0), real ? floatSource(d, 3, d.type(1)) : d.source(3, kB32));
  d.assign(d.apply(selectOp(d.type()), d.source(1), d.source(2), first));
}

void decodeTestProperty(Decoder& d) {
  constexpr U32 kNumbers = 1U << FP_ZERO | 1U << FP_NORMAL | 1U << FP_SUBNORMAL;
  constexpr auto kClasses = std::to_array<std::pair<std::string_view, U32>>({
      {"finite", kNumbers},
      {"infinite", 1U << FP_INFINITE},
      {"number", kNumbers | 1U << FP_INFINITE},
      {"notanumber", 1U << FP_NAN},
      {"normal", 1U << FP_ZERO | 1U << FP_NORMAL},
      {"subnormal", 1U << FP_SUBNORMAL},
  });
  const LaneOp op = byPrecision(d.type(), []<class T>(T) {
    return plainOp<T, U32>([](T a, U32 classes) { return (classes >> std::fpclassify(a)) & 1U; });
  });
  d.assign(d.apply(op, d.source(1), d.constant(chosenBy(d, kClasses))), kPredicate);
}

constexpr std::string_view kComparing = "eq ne lt le gt ge lo ls hi hs equ neu ltu leu gtu geu num nan and or xor ftz";

constexpr auto kOpcodes = std::to_array<Opcode>({
    {"setp", decodeSetPredicate, kComparing},
    {"set", decodeSet, kComparing},
    {"selp", decodeSelect},
    {"slct", decodeSelectBySign, "ftz"},
    {"testp", decodeTestProperty, "finite infinite number notanumber normal subnormal"},
});

}  // namespace

Family comparisonFamily() { return kOpcodes; }

}  // namespace memlane::emulator::kernel
