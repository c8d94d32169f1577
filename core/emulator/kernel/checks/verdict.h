// SPDX-License-Identifier: MIT
#pragma once

#include "core/emulator/kernel/checks/access_checker.h"
#include "core/emulator/kernel/checks/fault_log.h"

namespace memlane::emulator::kernel {

/// The faults of a launch that is over, less those that it has turned out to excuse or that follow from another.
std::vector<trace::RawKernelFault> confirmFaults(const FaultLog& log, const Observations& observations,
                                                 const Regions& regions, const Launch& launch);

}  // namespace memlane::emulator::kernel
