// SPDX-License-Identifier: MIT
// Steps that the families with floating-point operands have in common. Halves are computed as doubles.
#pragma once

#include <cmath>

#include "core/emulator/kernel/instructions/families.h"

namespace memlane::emulator::kernel {

/// A GPU has one NaN for all float results, and it is positive, so it prints as "nan" and not as "-nan".
/// It is found from the bits, since clang drops a test of a square root for NaN.
inline float canonical(float value) {
  const auto bits = std::bit_cast<std::int32_t>(value);
  return std::bit_cast<float>((bits & 0x7fffffff) > 0x7f800000 ? 0x7fffffff : bits);
}
inline double canonical(double value) { return value; }

inline float flushed(float value) { return std::abs(value) < 0x1p-126F ? std::copysign(0.0F, value) : value; }

/// `make(T{})`, for the T that values of `type` are computed in.
template <class Make>
auto byPrecision(ptx::Type type, Make make) {
  return type.bits == 32 && !type.pair ? make(float{}) : make(double{});
}

/// One element of an operand, ready to compute with: flushed to zero if the instruction says so.
Slot floatSource(Decoder& decoder, std::size_t position, ptx::Type type, unsigned element = 0);
/// The bits of a computed value, or of one element: saturated, rounded and flushed as the instruction says.
Slot floatResult(Decoder& decoder, Slot value, ptx::Type type);
/// Joins two 16-bit values.
Slot packPair(Decoder& decoder, Slot low, Slot high);

/// The bits of a value of `type`, given `compute(element)` for the bits of each element.
template <class Compute>
Slot eachElement(Decoder& decoder, ptx::Type type, Compute compute) {
  const Slot low = compute(0U);
  return type.pair ? packPair(decoder, low, compute(1U)) : low;
}

}  // namespace memlane::emulator::kernel
