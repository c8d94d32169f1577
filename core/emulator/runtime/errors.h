// SPDX-License-Identifier: MIT
#pragma once

#include <driver_types.h>

namespace memlane::emulator {

struct ErrorText {
  cudaError_t code;
  const char* name;
  const char* text;
};

ErrorText describe(cudaError_t error);

/// What cudaGetLastError would tell this thread.
cudaError_t& lastError();

}  // namespace memlane::emulator
