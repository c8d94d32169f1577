// SPDX-License-Identifier: MIT
// What a CUDA call changes in the recorder's own picture of memory.
#pragma once

#include "core/record/session.h"

namespace memlane::record {

/// A copy from the device to the host.
struct Download {
  trace::CallId call = 0;
  const Site* site = nullptr;
  Region destination;
  Region source;
};

/// A host function can run before the call that queues it has returned.
void applyStart(Session& session, const OpenCall& call);
/// The call has succeeded. Needs the Lock.
void applyResult(Session& session, const OpenCall& call, const trace::Result& result);
/// The call's work is done. Needs the Lock.
std::optional<Download> applyWork(Session& session, const OpenCall& call);
/// Asks the device which of the bytes had never been written. Call it without the Lock.
void markUnwritten(Session& session, const Download& download);

}  // namespace memlane::record
