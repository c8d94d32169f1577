#include "core/rules/catalog.h"

#include "core/rules/rule.h"

namespace memlane::rules {

#define MEMLANE_RULE(rule) extern const Rule rule;
#include "core/rules/rules.def"
#undef MEMLANE_RULE

const std::vector<const Rule*>& rulesInOrder() {
  static const std::vector<const Rule*> rules = {
#define MEMLANE_RULE(rule) &rule,
#include "core/rules/rules.def"  // NOLINT(readability-duplicate-include)
#undef MEMLANE_RULE
  };
  return rules;
}

const std::vector<RuleInfo>& catalog() {
  static const std::vector<RuleInfo> rules = [] {
    std::vector<RuleInfo> pages = {
#include "rule_explanations.inc"
    };
    // A page opens with its title, an empty line and its summary.
    for (RuleInfo& page : pages) page.summary = lineOf(page.explanation, 3);
    return pages;
  }();
  return rules;
}

const RuleInfo* findRule(std::string_view name) {
  const auto found = std::ranges::find(catalog(), name, &RuleInfo::name);
  return found == catalog().end() ? nullptr : &*found;
}

}  // namespace memlane::rules
