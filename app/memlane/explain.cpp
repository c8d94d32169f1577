#include <fmt/format.h>

#include "app/memlane/commands.h"
#include "core/rules/catalog.h"

namespace memlane::cli {

int explain(const std::string& rule) {
  if (const rules::RuleInfo* info = rules::findRule(rule)) {
    fmt::print("{}: {}\n\n{}", info->name, info->summary, info->explanation);
    if (const std::string link = lessonLinks({rule}); !link.empty()) fmt::print("\n{}", link);
  } else {
    for (const rules::RuleInfo& each : rules::catalog()) fmt::print("{:24}{}\n", each.name, each.summary);
  }
  return 0;
}

}  // namespace memlane::cli
