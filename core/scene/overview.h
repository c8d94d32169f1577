// A whole run at a glance, for the timeline and the memory plot.
#pragma once

#include "core/rules/finding.h"

namespace memlane::scene {

/// One step, or all the passes of a loop.
struct Stop {
  replay::StepIndex first = 0;
  replay::StepIndex count = 1;
  replay::StepIndex passes = 1;
};

/// A step that a finding shows is always a stop of its own.
std::vector<Stop> stopsOf(const replay::History& history, const rules::Diagnosis& diagnosis);

/// The most bytes allocated at any of the steps from `step` to the next sample's.
struct MemorySample {
  replay::StepIndex step = 0;
  std::uint64_t host = 0;
  std::uint64_t device = 0;  ///< managed memory too
};

std::vector<MemorySample> memoryUseOf(const replay::History& history);

}  // namespace memlane::scene
