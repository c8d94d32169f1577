// SPDX-License-Identifier: MIT
// Optimised code tests the shadow itself instead of calling a hook for each access, which is several times faster. For
// that the shadow must lie at a fixed address, in one piece.
#pragma once

#include <sys/mman.h>

#include "core/record/address.h"

namespace memlane::record {

/// Above all that Linux maps from below, and below executables and all that it maps from above.
inline constexpr Range kInlineShadow{0x4000'0000'0000, ((std::uint64_t{1} << 47) / 8) + kPage};

/// Only the pages that are written take memory, but a limit on the address space refuses it.
inline bool mapInlineShadow() {
  void* const wanted = pointerTo(kInlineShadow.address);
  constexpr int kFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED_NOREPLACE;
  if (mmap(wanted, kInlineShadow.size, PROT_READ | PROT_WRITE, kFlags, -1, 0) != wanted) return false;
  madvise(wanted, kInlineShadow.size, MADV_DONTDUMP);
  return true;
}

/// Whether a program that this process starts could map it.
inline bool canCheckInline() {
  static const bool kCan = mapInlineShadow() && munmap(pointerTo(kInlineShadow.address), kInlineShadow.size) == 0;
  return kCan;
}

}  // namespace memlane::record
