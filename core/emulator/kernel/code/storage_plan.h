// SPDX-License-Identifier: MIT
#pragma once

#include "core/emulator/kernel/code/routine.h"
#include "core/ptx/function.h"

namespace memlane::emulator::kernel {

/// Where a function's registers and frame variables go. Those that are never needed together share a place.
struct StoragePlan {
  std::vector<Slot> registers;    ///< by RegisterId
  std::vector<Slot> startAtZero;  ///< those that may be read before they are written
  std::uint32_t rows = 0;
  std::vector<FrameExtent> frame;  ///< a kernel's parameters count from the start of its arguments
  std::uint64_t frameBytes = 0;
};

StoragePlan planStorage(const ptx::Function& function, bool isKernel);

}  // namespace memlane::emulator::kernel
