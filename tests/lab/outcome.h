#pragma once

#include "core/lab/lab.h"
#include "core/rules/diagnose.h"
#include "tests/support/scratch_folder.h"

namespace memlane::lab {

inline std::vector<std::string> rulesFoundIn(const replay::History& history) {
  std::vector<std::string> rules;
  for (const rules::Finding& finding : rules::diagnose(history).findings) {
    if (finding.severity != rules::Severity::Note) rules.push_back(finding.rule);
  }
  return rules;
}

struct Outcome {
  Reply reply;
  replay::History history;
  std::vector<std::string> rules;
};

inline Outcome outcomeOf(Lab& lab, const Experiment& experiment) {
  const testing::ScratchFolder folder;
  Outcome outcome{lab.run(experiment, folder / "lab.mlane"), replay::History::open(folder / "lab.mlane")};
  outcome.rules = rulesFoundIn(outcome.history);
  return outcome;
}

}  // namespace memlane::lab
