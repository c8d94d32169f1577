// SPDX-License-Identifier: MIT
#pragma once

#include <cuda.h>

namespace memlane::record::cupti {

struct ChecksFunctions {
  /// False if the driver lacks one.
  bool load();

#define MEMLANE_FUNCTION(name) decltype(&::name) name = nullptr;
#include "core/record/cupti/checks/functions.def"
#undef MEMLANE_FUNCTION
};

inline ChecksFunctions api;

/// While one lives, this thread's calls cannot break a graph capture that is under way on another stream.
class BesideCaptures {
 public:
  BesideCaptures() { api.cuThreadExchangeStreamCaptureMode(&mode_); }
  BesideCaptures(const BesideCaptures&) = delete;
  BesideCaptures& operator=(const BesideCaptures&) = delete;
  ~BesideCaptures() { api.cuThreadExchangeStreamCaptureMode(&mode_); }

 private:
  CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;
};

}  // namespace memlane::record::cupti
