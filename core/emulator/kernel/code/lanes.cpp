// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/code/lanes.h"

namespace memlane::emulator::kernel {
namespace {

LaneMask nonZero(const void* values) {
  LaneMask lanes = 0;
#pragma GCC unroll 1
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    lanes |= kLaneBits<LaneMask>[lane] & (loadAs<std::uint32_t>(values, lane) != 0 ? kAllLanes : 0);
  }
  return lanes;
}

template <class T>
void blend(void* __restrict target, const void* __restrict values, LaneMask lanes) {
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    const T chosen = (kLaneBits<T>[lane] & lanes) != 0 ? ~T{0} : 0;
    static_cast<T*>(target)[lane] = (loadAs<T>(values, lane) & chosen) | (loadAs<T>(target, lane) & ~chosen);
  }
}

template <class T>
void broadcast(void* target, std::uint64_t value) {
  for (unsigned lane = 0; lane < kWarpSize; ++lane) static_cast<T*>(target)[lane] = static_cast<T>(value);
}

}  // namespace

VectorUnit widestVectorUnit() {
#ifdef __x86_64__
  __builtin_cpu_init();  // a program may launch a kernel from a static constructor
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") || !__builtin_cpu_supports("bmi2")) {
    return VectorUnit::Baseline;
  }
  // Every processor with this part of AVX-512 has the others that are used.
  return __builtin_cpu_supports("avx512vl") ? VectorUnit::Avx512 : VectorUnit::Avx2;
#else
  return VectorUnit::Baseline;
#endif
}

LaneTools laneTools() {
  return {vectorised<nonZero>(),
          {vectorised<blend<std::uint32_t>>(), vectorised<blend<std::uint64_t>>()},
          {vectorised<broadcast<std::uint32_t>>(), vectorised<broadcast<std::uint64_t>>()}};
}

}  // namespace memlane::emulator::kernel
