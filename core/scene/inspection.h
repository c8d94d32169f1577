#pragma once

#include "core/scene/recording.h"

namespace memlane::scene {

/// All that is known of a few bytes after a step.
struct Inspection {
  /// Where an entry of the history leads: a step, and the bytes to look at there.
  struct Jump {
    StepIndex step = 0;
    Range bytes;
  };
  struct Entry {
    std::string label;
    std::string text;
    std::optional<Jump> jump;
  };

  std::string name;
  std::string description;
  std::vector<std::string> bytes;  ///< "3f"; "··" if never written, "??" if not recorded
  Tone tone = Tone::Host;
  std::vector<Entry> entries;
  /// The size of their block, if it was sampled and is small enough to record whole; else 0.
  std::uint64_t sampledBlockSize = 0;
};

Inspection inspect(const Recording& recording, StepIndex step, Range range);

/// The first bytes of what `query` names after `step`: a variable, a block, a pointer or a hexadecimal address.
std::optional<Range> lookUp(const Recording& recording, StepIndex step, std::string_view query);

}  // namespace memlane::scene
