// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/instructions/float_values.h"

namespace memlane::emulator::kernel {
namespace {

void assignComputed(Decoder& d, std::size_t arity, const LaneOp& op) {
  const ptx::Type type = d.type();
  d.assign(eachElement(d, type, [&](unsigned element) {
    std::array<Slot, 3> sources;
    for (std::size_t i = 0; i < arity; ++i) sources[i] = floatSource(d, i + 1, type, element);
    return floatResult(d, d.apply(op.with(d.rounding()), sources[0], sources[1], sources[2]), type);
  }));
}

template <class Function>
LaneOp unaryOp(const Decoder& d, Function /*lambda*/) {
  return byPrecision(d.type(), []<class T>(T) { return vectorOp<T>([](T a) { return canonical(Function{}(a)); }); });
}

template <class Function>
LaneOp binaryOp(const Decoder& d, Function /*lambda*/) {
  return byPrecision(d.type(),
                     []<class T>(T) { return vectorOp<T, T>([](T a, T b) { return canonical(Function{}(a, b)); }); });
}

void decodeAdd(Decoder& d) {
  assignComputed(d, 2, binaryOp(d, [](auto a, auto b) { return a + b; }));
}

void decodeSubtract(Decoder& d) {
  assignComputed(d, 2, binaryOp(d, [](auto a, auto b) { return a - b; }));
}

void decodeMultiply(Decoder& d) {
  assignComputed(d, 2, binaryOp(d, [](auto a, auto b) { return a * b; }).with(Flow::Product));
}

/// For halves. An inexact sum is made odd, so that rounding it a second time gives what rounding once would.
double multiplyAddToOdd(double a, double b, double c) {
  const double product = a * b;
  const double sum = product + c;
  const double fromAddend = sum - product;
  const double error = (product - (sum - fromAddend)) + (c - fromAddend);
  if (!std::isfinite(sum) || error == 0 || std::bit_cast<U64>(sum) % 2 == 1) return sum;
  return std::nextafter(sum, error * HUGE_VAL);
}

void decodeMultiplyAdd(Decoder& d) {
  LaneOp op = byPrecision(d.type(), []<class T>(T) {
    return vectorOp<T, T, T>([](T a, T b, T c) { return canonical(std::fma(a, b, c)); });
  });
  if (d.type().isHalf()) {
    op = plainOp<double, double, double>([](double a, double b, double c) { return multiplyAddToOdd(a, b, c); });
  }
  assignComputed(d, 3, op.with(Flow::Product));
}

void decodeDivide(Decoder& d) {
  const LaneOp approximate = vectorOp<float, float>([](float a, float b) {
    return canonical(std::abs(b) > 0x1p126F ? a * std::copysign(0.0F, b) : a / b);  // the reciprocal is flushed
  });
  assignComputed(d, 2, d.has("approx") ? approximate : binaryOp(d, [](auto a, auto b) { return a / b; }));
}

void decodeNegate(Decoder& d) {
  assignComputed(d, 1, unaryOp(d, [](auto a) { return -a; }));
}

void decodeAbsolute(Decoder& d) {
  assignComputed(d, 1, unaryOp(d, [](auto a) { return std::abs(a); }));
}

void decodeCopySign(Decoder& d) {
  assignComputed(d, 2, byPrecision(d.type(), []<class T>(T) {
                   return vectorOp<T, T>([](T sign, T magnitude) { return std::copysign(magnitude, sign); });
                 }));
}

/// A NaN loses to any number, and -0 is less than +0.
template <bool kGreater, class T>
T extreme(T a, T b) {
  using Bits = std::conditional_t<sizeof(T) == 4, U32, U64>;
  const Bits tie =
      kGreater ? std::bit_cast<Bits>(a) & std::bit_cast<Bits>(b) : std::bit_cast<Bits>(a) | std::bit_cast<Bits>(b);
  const T better = (kGreater ? a > b : a < b) ? a : b;
  const T untied = std::isnan(b) ? a : better;
  return a == b ? std::bit_cast<T>(tie) : untied;
}

template <bool kGreater>
void decodeExtreme(Decoder& d) {
  const auto keepingNan = [](auto a, auto b) { return std::isunordered(a, b) ? a + b : extreme<kGreater>(a, b); };
  const auto droppingNan = [](auto a, auto b) { return extreme<kGreater>(a, b); };
  assignComputed(d, 2, d.has("NaN") ? binaryOp(d, keepingNan) : binaryOp(d, droppingNan));
}

/// The seeds for double-precision division and roots look at, and give, only the upper 32 bits.
template <class Function>
void assignReciprocal(Decoder& d, Function function) {
  if (d.type().bits != 64 || !d.has("approx") || !d.has("ftz")) return assignComputed(d, 1, unaryOp(d, function));
  assignComputed(
      d, 1, plainOp<double>([](double a) {
        const auto upperHalf = [](double value) {
          if (std::abs(value) < 0x1p-1022) return std::copysign(0.0, value);
          return std::bit_cast<double>((std::isnan(value) ? ~U64{0} >> 1U : std::bit_cast<U64>(value)) >> 32U << 32U);
        };
        return upperHalf(Function{}(upperHalf(a)));
      }));
}

void decodeReciprocal(Decoder& d) {
  assignReciprocal(d, [](auto a) { return 1 / a; });
}

void decodeReciprocalRoot(Decoder& d) {
  assignReciprocal(d, []<class T>(T a) { return static_cast<T>(1 / std::sqrt(double{a})); });
}

void decodeRoot(Decoder& d) {
  assignComputed(d, 1, unaryOp(d, [](auto a) { return std::sqrt(a); }));
}

/// The library's result is within the bound that the manual gives for each approximation.
template <class Function>
void assignTranscendental(Decoder& d, Function /*lambda*/) {
  assignComputed(
      d, 1, byPrecision(d.type(), []<class T>(T) { return plainOp<T>([](T a) { return canonical(Function{}(a)); }); }));
}

constexpr std::string_view kRounded = "rn rz rm rp ftz sat";
constexpr std::string_view kRoundedOrApproximate = "rn rz rm rp ftz approx full";
constexpr std::string_view kApproximate = "approx ftz";

constexpr auto kOpcodes = std::to_array<Opcode>({
    {"add", decodeAdd, kRounded},
    {"sub", decodeSubtract, kRounded},
    {"mul", decodeMultiply, kRounded},
    {"fma", decodeMultiplyAdd, "rn rz rm rp ftz sat relu"},
    {"mad", decodeMultiplyAdd, kRounded},
    {"div", decodeDivide, kRoundedOrApproximate},
    {"neg", decodeNegate, "ftz"},
    {"abs", decodeAbsolute, "ftz"},
    {"copysign", decodeCopySign},
    {"min", decodeExtreme<false>, "ftz NaN"},
    {"max", decodeExtreme<true>, "ftz NaN"},
    {"rcp", decodeReciprocal, kRoundedOrApproximate},
    {"sqrt", decodeRoot, kRoundedOrApproximate},
    {"rsqrt", decodeReciprocalRoot, kApproximate},
    {"sin", [](Decoder& d) { assignTranscendental(d, [](auto a) { return std::sin(a); }); }, kApproximate},
    {"cos", [](Decoder& d) { assignTranscendental(d, [](auto a) { return std::cos(a); }); }, kApproximate},
    {"lg2", [](Decoder& d) { assignTranscendental(d, [](auto a) { return std::log2(a); }); }, kApproximate},
    {"ex2", [](Decoder& d) { assignTranscendental(d, [](auto a) { return std::exp2(a); }); }, kApproximate},
    {"tanh", [](Decoder& d) { assignTranscendental(d, [](auto a) { return std::tanh(a); }); }, kApproximate},
});

}  // namespace

Family floatFamily() { return kOpcodes; }

}  // namespace memlane::emulator::kernel
