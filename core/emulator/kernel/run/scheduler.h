// SPDX-License-Identifier: MIT
#pragma once

#include "core/emulator/kernel/checks/access_checker.h"
#include "core/emulator/kernel/run/grid.h"
#include "core/emulator/kernel/run/outcome.h"

namespace memlane::emulator::kernel {

struct GridOutcome {
  Outcome outcome;
  Observations observations;
};

/// Runs all blocks of a launch, handing them out in order. Other threads join in once it has proved to be long.
GridOutcome runGrid(const Grid& grid);

}  // namespace memlane::emulator::kernel
