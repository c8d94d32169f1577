// SPDX-License-Identifier: MIT
#pragma once

#include <sys/ucontext.h>

#include "core/record/address.h"
#include "core/trace/raw_records.h"

namespace memlane::record {

struct WalkedFrame {
  trace::RawFrame frame;  ///< its base is 0 if that could not be found
  Address function = 0;   ///< its first instruction; 0 if not known
};

/// This thread's innermost frames, as far as they can be followed. With `interrupted`, they start where that signal
/// struck, and there is at least one.
std::vector<WalkedFrame> walkStack(ucontext_t* interrupted = nullptr);

/// Whether the frame may hold a variable-length array.
bool mayHaveGrown(const WalkedFrame& walked);

}  // namespace memlane::record
