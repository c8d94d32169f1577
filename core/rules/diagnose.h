#pragma once

#include "core/rules/finding.h"

namespace memlane::rules {

struct Options {
  std::vector<std::string> ignoredRules;
  bool inlineIgnores = true;  ///< honour `// memlane: ignore RULE`
};

Diagnosis diagnose(const replay::History& history, const Options& options = {});

}  // namespace memlane::rules
