// SPDX-License-Identifier: MIT
#pragma once

#include <csignal>

namespace memlane::record {

struct FatalSignal {
  const siginfo_t* info = nullptr;
  ucontext_t* context = nullptr;
};

/// Writes the crash as the last step. Call it from the signal's handler, on the thread that it struck.
void recordCrash(const FatalSignal& fatal);

/// Likewise for the place where memlane has stopped the program.
void recordStop(ucontext_t* context);

}  // namespace memlane::record
