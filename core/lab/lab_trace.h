#pragma once

#include "core/lab/experiment.h"
#include "core/trace/writer.h"

namespace memlane::lab {

/// What a memlane-lab has sent.
struct Records {
  std::vector<trace::Record> descriptions;  ///< sent once, but needed by every trace
  std::vector<trace::Record> events;        ///< of the latest experiment, like the snapshots
  std::vector<trace::RawBytes> snapshots;

  void add(const trace::Record& record);
};

/// Writes one experiment without the lab's own housekeeping. An edited call is placed in the program that
/// programFor() writes, so that findings quote and mend that program, not the lab's insides.
void writeExperiment(const Experiment& experiment, const Records& records, trace::Writer& writer);

}  // namespace memlane::lab
