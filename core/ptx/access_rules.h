// SPDX-License-Identifier: MIT
// What makes a kernel's access wrong, for the emulated device and for checks that run on a GPU.
#pragma once

#include <cstdint>

#ifdef __CUDACC__
#define MEMLANE_HOST_DEVICE __host__ __device__
#else
#define MEMLANE_HOST_DEVICE
#endif

namespace memlane::ptx {

/// A block or variable.
struct Bounds {
  std::uint64_t begin = 0;
  std::uint64_t size = 0;
  std::uint64_t rowWidth = 0;
  std::uint64_t pitch = 0;  ///< 0 unless there is padding after each row
};

/// `size` is a power of two.
MEMLANE_HOST_DEVICE constexpr bool isMisaligned(std::uint64_t address, std::uint64_t size) {
  return (address & (size - 1)) != 0;
}

MEMLANE_HOST_DEVICE constexpr bool isWithin(const Bounds& bounds, std::uint64_t address, std::uint64_t size) {
  return size <= bounds.size && address - bounds.begin <= bounds.size - size;
}

/// For an access within bounds. A vector that starts in a row may run on past its end, as padding is meant to allow.
MEMLANE_HOST_DEVICE constexpr bool isInPadding(const Bounds& bounds, std::uint64_t address) {
  return bounds.pitch != 0 && (address - bounds.begin) % bounds.pitch >= bounds.rowWidth;
}

/// An access through `origin`, which points into the block `home`, has landed inside the block `other`.
/// Correct programs do that with a pointer to the end of `other`, or with one that they moved before its start to index
/// from some number above 0. Returns true if neither can be the case. If one can, the access is wrong only if the same
/// pointer also serves to access `home`.
MEMLANE_HOST_DEVICE constexpr bool surelyStrayed(std::uint64_t origin, const Bounds& home, const Bounds& other) {
  return origin == home.begin && origin != other.begin + other.size;
}

/// Whether a kernel's `argument` is the distance from `origin` to the start of `other`, in bytes or in elements of
/// `size`, so that the host meant the access to land there. One that is also the size of `home` is far more likely
/// meant as that.
MEMLANE_HOST_DEVICE constexpr bool isDistanceTo(const Bounds& other, std::uint64_t origin, const Bounds& home,
                                                std::uint64_t argument, std::uint64_t size) {
  const std::uint64_t distance = other.begin - origin;
  return distance != home.size && (argument == distance || argument * size == distance);
}

}  // namespace memlane::ptx
