// SPDX-License-Identifier: MIT
// The 32 threads of a warp, side by side.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace memlane::emulator::kernel {

inline constexpr unsigned kWarpSize = 32;

using LaneMask = std::uint32_t;
inline constexpr LaneMask kAllLanes = ~LaneMask{0};

template <class T>
struct alignas(64) Lanes : std::array<T, kWarpSize> {};

constexpr LaneMask laneBit(unsigned lane) { return LaneMask{1} << lane; }
constexpr unsigned firstLane(LaneMask lanes) { return std::countr_zero(lanes); }
constexpr bool hasLane(LaneMask lanes, unsigned lane) { return (lanes & laneBit(lane)) != 0; }

/// Each lane's own bit. Loops that look it up here vectorise where those that shift do not.
template <class T>
inline constexpr Lanes<T> kLaneBits = [] {
  Lanes<T> bits{};
  for (unsigned lane = 0; lane < kWarpSize; ++lane) bits[lane] = laneBit(lane);
  return bits;
}();

template <class Visit>
void forEachLane(LaneMask lanes, Visit visit) {
  for (; lanes != 0; lanes &= lanes - 1) visit(firstLane(lanes));
}

template <class T>
T loadAs(const void* bytes, std::size_t index = 0) {
  T value;
  std::memcpy(&value, static_cast<const std::uint8_t*>(bytes) + index * sizeof(T), sizeof(T));
  return value;
}

template <class T>
void storeAs(void* bytes, const T& value) {
  std::memcpy(bytes, &value, sizeof(T));
}

#ifdef __x86_64__
template <auto kFunction, class... Arguments>
[[gnu::flatten, gnu::target("avx2,fma,bmi,bmi2")]] auto withAvx2(Arguments... arguments) {
  return kFunction(arguments...);
}

template <auto kFunction, class... Arguments>
[[gnu::flatten, gnu::target("avx512f,avx512vl,avx512dq,avx512bw,fma,bmi,bmi2")]] auto withAvx512(
    Arguments... arguments) {
  return kFunction(arguments...);
}
#endif

enum class VectorUnit : std::uint8_t { Baseline, Avx2, Avx512 };

VectorUnit widestVectorUnit();

template <auto kFunction, class Result, class... Arguments>
auto versionFor([[maybe_unused]] VectorUnit unit, Result (*baseline)(Arguments...)) -> Result (*)(Arguments...) {
#ifdef __x86_64__
  if (unit == VectorUnit::Avx512) return withAvx512<kFunction, Arguments...>;
  if (unit == VectorUnit::Avx2) return withAvx2<kFunction, Arguments...>;
#endif
  return baseline;
}

/// A function of loops over lanes, compiled for the widest vectors that this processor has.
template <auto kFunction>
auto vectorised() {
  return versionFor<kFunction>(widestVectorUnit(), kFunction);
}

/// The operations on whole registers that the interpreter itself needs.
struct LaneTools {
  LaneMask (*nonZero)(const void* values);
  /// By whether the values have 64 bits: overwrites the given lanes of `target`.
  std::array<void (*)(void* target, const void* values, LaneMask lanes), 2> blend;
  std::array<void (*)(void* target, std::uint64_t value), 2> broadcast;
};

LaneTools laneTools();

}  // namespace memlane::emulator::kernel
