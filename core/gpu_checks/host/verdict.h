// SPDX-License-Identifier: MIT
#pragma once

#include "core/gpu_checks/host/checker.h"

namespace memlane::gpu_checks {

struct Evidence {
  const CheckedLaunch& launch;
  Ending ending;
  const std::optional<trace::KernelEffects>& effects;
  Gpu& gpu;
};

/// Folds what a launch has logged, and leaves out what correct programs do too. In launch order.
std::vector<trace::RawKernelFault> confirmFaults(std::vector<Fault> logged, const Evidence& evidence);

}  // namespace memlane::gpu_checks
