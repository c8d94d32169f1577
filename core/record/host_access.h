// SPDX-License-Identifier: MIT
// Judges the host's own loads and stores, which the compiler reports in builds from source (build_flags.h).
#pragma once

#include "core/record/session.h"

namespace memlane::record {

/// Set at least for every byte whose use needs a closer look. Stale bits are cleared when they are met.
extern constinit Shadow suspectBytes;

/// Bounds all the memory that asynchronous work may be using.
struct PendingBounds {
  std::atomic<Address> first = 0;
  std::atomic<std::uint64_t> size = 0;
};
inline constinit PendingBounds pendingBounds;

/// An access of at most Shadow::kWidestTest bytes for which this is false is in order.
[[gnu::always_inline]] inline bool isSuspect(Address address, std::uint64_t size) {
  return suspectBytes.bits(address, size) != 0 || address - pendingBounds.first.load(std::memory_order_relaxed) <
                                                      pendingBounds.size.load(std::memory_order_relaxed);
}

struct HostUse {
  Range range;
  trace::Access access = trace::Access::Read;
  bool isScalar = false;  ///< else the bytes are only being moved about
  Address pc = 0;
};

void examine(const HostUse& use);
void reportBadIndex(const void* place, std::int64_t index, std::string_view arrayType);

// These need the Lock.
void watchLive(const HeapBlock& block);
void watchFreed(Session& session, const HeapBlock& block);
void watchFreed(Session& session, const CudaBlock& block);
void watchEnd(const CudaBlock& block);
/// Call after each change to the session's ordering.
void watchPending(const Session& session);

}  // namespace memlane::record
