// SPDX-License-Identifier: MIT
// The recorder's handler stays in front of any that the program sets for a fatal signal, and passes signals on to it.
#pragma once

#include "core/record/address.h"

namespace memlane::record {

/// Call once, on the main thread.
void catchFatalSignals(Address endOfMainStack);

/// If the program is ending from within its own handler for a fatal signal, that signal was a crash after all.
void recordCrashBeingHandled();

}  // namespace memlane::record
