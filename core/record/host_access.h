// SPDX-License-Identifier: MIT
// Judges the host's own loads and stores, which the compiler reports in builds from source (build_flags.h).
#pragma once

#include "core/record/session.h"

namespace memlane::record {

/// Set at least for every byte whose use needs a closer look. Stale bits are cleared when they are met.
extern constinit Shadow suspectBytes;

/// Ends the program if it cannot.
void prepareInlineChecks();

struct HostUse {
  Range range;
  trace::Access access = trace::Access::Read;
  bool isScalar = false;  ///< else the bytes are only being moved about
  Address pc = 0;
};

void examine(const HostUse& use);
void reportBadIndex(const void* place, std::int64_t index, std::string_view arrayType);

// These need the Lock.
void watch(Range range);
void watchLive(const HeapBlock& block);
void watchFreed(Session& session, const HeapBlock& block);
void watchFreed(Session& session, const CudaBlock& block);
void watchEnd(const CudaBlock& block);
void watchPending(Session& session, const PendingUse& use);
void unwatchPending(Session& session, Range range);

}  // namespace memlane::record
