// SPDX-License-Identifier: MIT
// The recorder stands in for malloc and its family, to serve PrivateScope and to see the program's heap.
#pragma once

#include "core/record/arena.h"

namespace memlane::record {

extern constinit Arena privateArena;

/// Whether `address` is in the part of the heap that nothing but malloc can ever use again.
bool isInMainHeap(Address address);

}  // namespace memlane::record
