// SPDX-License-Identifier: MIT
#pragma once

#include <driver_types.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "core/trace/calls.h"

namespace memlane::emulator {

/// When a piece of work runs. A GPU may finish asynchronous work at any time up to the next wait, so the emulator
/// picks the time that shows a missing wait.
enum class Timing : std::uint8_t {
  Unseen,    ///< the host cannot tell, so as soon as what comes before it has run
  Deferred,  ///< the host could tell, so only when it is waited for
  Blocking,  ///< before the call returns
};

struct WorkResult {
  cudaError_t fault = cudaSuccess;     ///< spoils the context
  std::vector<layout::Range> written;  ///< by a kernel
  std::string output;
  std::string errorOutput;
};

inline constexpr layout::Range kAllMemory{0, std::numeric_limits<Address>::max()};

/// What a call puts into a stream or a graph.
struct Work {
  trace::Action action;
  cudaError_t refusal = cudaSuccess;  ///< why the call fails instead
  Timing timing = Timing::Unseen;
  std::vector<layout::Range> mayWrite;
  std::function<WorkResult(trace::CallId)> run;  ///< empty for work that only orders other work
  /// Called if the work cannot run at once: takes a copy of what the host is free to change.
  std::function<void()> stage;
  /// The program's own code, in place of `run`. It is told of an earlier fault.
  std::function<void(cudaError_t)> hostFunction;
};

}  // namespace memlane::emulator
