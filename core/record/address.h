// SPDX-License-Identifier: MIT
#pragma once

#include <bit>
#include <cstddef>
#include <utility>

#include "core/layout/region.h"

namespace memlane::record {

using layout::Range;
using layout::Region;

inline constexpr std::uint64_t kKiB = 1024;
inline constexpr std::uint64_t kMiB = 1024 * kKiB;
inline constexpr std::uint64_t kPage = 4 * kKiB;
inline constexpr std::uint64_t kWord = sizeof(Address);

inline constexpr Range kEverywhere{0, ~Address{0}};

inline Address addressOf(const void* pointer) { return std::bit_cast<Address>(pointer); }

template <class T = void>
T* pointerTo(Address address) {
  return std::bit_cast<T*>(address);
}

constexpr std::uint64_t roundUp(std::uint64_t value, std::uint64_t unit) { return (value + unit - 1) / unit * unit; }

/// Empty unless `end` comes after `first`.
constexpr Range between(Address first, Address end) { return {first, std::max(first, end) - first}; }

}  // namespace memlane::record
