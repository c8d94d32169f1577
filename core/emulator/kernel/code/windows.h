// SPDX-License-Identifier: MIT
// Shared, local and parameter memory have addresses of their own below 2 GiB, where the host rarely has any. One number
// thus serves as both the generic address and the one within the space, and `cvta` has nothing to do.
#pragma once

#include "core/layout/region.h"

namespace memlane::emulator::kernel {

inline constexpr layout::Range kSharedWindow{0x5000'0000, 0x2000'0000};
inline constexpr Address kDynamicShared = kSharedWindow.end() - 0x10'0000;
/// What the driver sets aside in each block, where cooperative groups keep the state of tiles of several warps.
inline constexpr layout::Range kReservedShared{kSharedWindow.address, 512};
inline constexpr layout::Range kLocalWindow{0x7100'0000, 0x40'0000};
inline constexpr layout::Range kParameterWindow{0x7200'0000, 0x10'0000};

/// Lies unused after each shared variable.
inline constexpr std::uint64_t kSharedGap = 4096;

constexpr std::uint64_t alignUp(std::uint64_t value, std::uint64_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

}  // namespace memlane::emulator::kernel
