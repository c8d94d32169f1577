// SPDX-License-Identifier: MIT
// Writing a step, whoever takes it: a CUDA call, the heap, a doubtful access or a crash. All of it needs the Lock.
#pragma once

#include "core/record/capture.h"

namespace memlane::record {

struct Step {
  std::string_view name;
  const trace::Action& action;
  trace::StreamId stream = trace::kDefaultStream;
};

/// `site` may be null. With a `capture`, adds the host's state and the footprint to it, but does not send it.
trace::CallId writeStep(Session& session, const Step& step, Site* site, const Footprint& footprint, Capture* capture);
/// Writes a step and the host's bytes before it, if `captured`.
trace::CallId writeHostStep(Session& session, const Step& step, Site& site, Budget& budget, bool captured);

/// Tells the trace of a heap block whose allocation was not a step, unless it knows it.
void announce(Session& session, HeapBlock& block);
/// Likewise for the block that holds `address` or ends there, if any.
void announceAt(Session& session, Address address);
/// The trace has been told of `block`.
void noteAnnounced(Session& session, HeapBlock& block);

std::string_view nameOfAllocation(HeapFunction function);
std::string_view nameOfRelease(HeapFunction function);

}  // namespace memlane::record
