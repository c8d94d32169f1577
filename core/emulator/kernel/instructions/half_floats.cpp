// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/instructions/half_floats.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace memlane::emulator::kernel {
namespace {

constexpr std::uint16_t kSign = 0x8000;
constexpr std::uint16_t kNan = 0x7fff;

struct Layout {
  explicit Layout(HalfFormat format)
      : fractionBits(static_cast<int>(format)),
        bias((1 << (14 - fractionBits)) - 1),
        infinity((2 * bias + 1) << fractionBits) {}

  int fractionBits;
  int bias;
  int infinity;
};

double powerOfTwo(int exponent) { return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52U); }

}  // namespace

double fromHalf(std::uint16_t bits, HalfFormat format) {
  const Layout layout(format);
  const int magnitude = bits & ~kSign;
  // With the first exponent taken as 1, denormals need no case of their own.
  const int exponent = std::max(magnitude >> layout.fractionBits, 1);
  double value =
      (magnitude - ((exponent - 1) << layout.fractionBits)) * powerOfTwo(exponent - layout.bias - layout.fractionBits);
  if (magnitude == layout.infinity) value = std::numeric_limits<double>::infinity();
  if (magnitude > layout.infinity) value = std::numeric_limits<double>::quiet_NaN();
  return (bits & kSign) != 0 ? -value : value;
}

std::uint16_t toHalf(double value, HalfFormat format, Rounding rounding) {
  if (std::isnan(value)) return kNan;
  const Layout layout(format);
  const std::uint16_t sign = std::signbit(value) ? kSign : 0;
  if (std::isinf(value)) return sign | layout.infinity;

  const int ownExponent = static_cast<int>(std::bit_cast<std::uint64_t>(std::abs(value)) >> 52U) - 1023;
  const int exponent = std::max(ownExponent, 1 - layout.bias);
  const double units = std::abs(value) * powerOfTwo(layout.fractionBits - exponent);
  const auto whole = static_cast<int>(units);
  const double rest = units - whole;
  const bool outwards = rounding == (sign != 0 ? Rounding::Down : Rounding::Up);
  const bool up = rounding == Rounding::Nearest ? rest > 0.5 || (rest == 0.5 && whole % 2 == 1) : outwards && rest > 0;
  const int magnitude = ((exponent + layout.bias - 1) << layout.fractionBits) + whole + (up ? 1 : 0);
  return sign | std::min(magnitude, rounding == Rounding::Nearest || outwards ? layout.infinity : layout.infinity - 1);
}

}  // namespace memlane::emulator::kernel
