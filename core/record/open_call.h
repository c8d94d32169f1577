// SPDX-License-Identifier: MIT
#pragma once

#include "core/record/footprint.h"
#include "core/record/sites.h"

namespace memlane::record {

/// A CUDA call that has not returned, or whose work is not done.
struct OpenCall {
  trace::CallId id = 0;
  trace::Action action;
  trace::StreamId stream = trace::kDefaultStream;
  Site* site = nullptr;
  Footprint footprint;
  bool working = false;  ///< it has work on memory that is not done
  bool waits = false;
  bool createsStream = false;
  bool captured = false;
  bool returned = false;
};

}  // namespace memlane::record
