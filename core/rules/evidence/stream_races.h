#pragma once

#include <map>

#include "core/replay/history.h"

namespace memlane::rules {

/// Work in one stream that uses bytes of earlier work in another, with nothing to order the two.
struct StreamRace {
  replay::StepIndex earlier = 0;
  layout::Range bytes;
  bool earlierWrites = false;
  bool laterWrites = false;
};

/// By the later step. Only for the emulated device: on a GPU, libraries can order work in ways that are not recorded.
std::map<replay::StepIndex, StreamRace> findStreamRaces(const replay::History& history);

}  // namespace memlane::rules
