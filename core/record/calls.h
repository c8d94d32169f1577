// SPDX-License-Identifier: MIT
// What the recorder offers to the front end for a real GPU, beside recorder.h.
#pragma once

#include "core/record/recorder.h"

#pragma GCC visibility push(default)

namespace memlane::record {

/// Whether completeWork would read bytes for this call, so that waiting for its work is worth while.
bool wantsBytesAfter(trace::CallId call);
/// In place of completeWork, for work whose own effect can no longer be told from that of later work.
void abandonWork(trace::CallId call);

}  // namespace memlane::record

#pragma GCC visibility pop
