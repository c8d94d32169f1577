// SPDX-License-Identifier: MIT
// Keeps the table of heap blocks, and makes steps of those allocations and releases that a reader would care about.
#pragma once

#include "core/record/session.h"

namespace memlane::record {

void noteAllocation(Range block, std::uint64_t usableSize, HeapFunction function, Address caller);

struct Release {
  Address address = 0;     ///< of a block that was live
  trace::CallId call = 0;  ///< 0 if the trace is not told
};

/// Call before the block is given back, since another thread may get it at once.
Release beginRelease(Address address, bool byRealloc);
void endRelease(const Release& release, bool succeeded);

std::optional<std::uint64_t> requestedSize(Address address);

}  // namespace memlane::record
