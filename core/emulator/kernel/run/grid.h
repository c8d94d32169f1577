// SPDX-License-Identifier: MIT
#pragma once

#include "core/emulator/kernel/checks/regions.h"
#include "core/emulator/kernel/code/routine.h"
#include "core/emulator/kernel/launch.h"
#include "core/trace/dimensions.h"

namespace memlane::emulator::kernel {

/// What all the thread blocks of a launch have in common.
class Grid {
 public:
  Grid(const Launch& launch, const Routine& routine, const ProcessorOptions& options, Regions& regions,
       Address workspace)
      : launch_(launch), routine_(routine), options_(options), regions_(regions), workspace_(workspace) {}

  [[nodiscard]] const Launch& launch() const { return launch_; }
  [[nodiscard]] const Routine& routine() const { return routine_; }
  [[nodiscard]] const ProcessorOptions& options() const { return options_; }
  [[nodiscard]] Regions& regions() const { return regions_; }
  [[nodiscard]] unsigned threadsInBlock() const { return volume(launch_.block); }
  [[nodiscard]] std::uint64_t blockCount() const { return volume(launch_.grid); }
  /// Where a cooperative launch keeps its grid-wide barrier; otherwise 0.
  [[nodiscard]] Address workspace() const { return workspace_; }

 private:
  const Launch& launch_;
  const Routine& routine_;
  const ProcessorOptions& options_;
  Regions& regions_;
  Address workspace_;
};

}  // namespace memlane::emulator::kernel
