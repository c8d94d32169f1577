#pragma once

#include <string_view>
#include <vector>

namespace memlane::rules {

struct RuleInfo {
  std::string_view name;
  std::string_view summary;      ///< one line
  std::string_view explanation;  ///< Markdown, with a wrong and a right program as one diff
};

/// Every rule, in alphabetical order.
const std::vector<RuleInfo>& catalog();
/// Null if there is no such rule.
const RuleInfo* findRule(std::string_view name);

}  // namespace memlane::rules
