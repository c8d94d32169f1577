// SPDX-License-Identifier: MIT
#pragma once

#include "core/gpu_checks/host/blocks.h"
#include "core/trace/records.h"

namespace memlane::gpu_checks {

/// Reads the footprints that a launch has left; none if the device has failed since.
std::optional<trace::KernelEffects> effectsOf(const Table& table, Address footprints, Gpu& gpu);

}  // namespace memlane::gpu_checks
