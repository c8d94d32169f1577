// SPDX-License-Identifier: MIT
// Kernel launches and host functions, as work. Use them inside a Call.
#pragma once

#include <vector_types.h>

#include "core/emulator/runtime/work.h"

namespace memlane::emulator {

/// What the trace calls a launch, however it was made.
inline constexpr std::string_view kLaunchName = "cudaLaunchKernel";

struct LaunchShape {
  dim3 grid;
  dim3 block;
  std::size_t sharedBytes = 0;
  bool cooperative = false;
};

/// `arguments` points to a pointer to each argument, whose bytes are copied now.
Work launchWork(const void* stub, const LaunchShape& shape, void* const* arguments);

/// `function` is told of an earlier fault.
Work callbackWork(std::function<void(cudaError_t)> function);
/// `function` does not run after a fault.
Work hostFunctionWork(cudaHostFn_t function, void* data);

}  // namespace memlane::emulator
