#include <fmt/format.h>

#include "app/memlane/commands.h"
#include "core/run/checkup.h"

namespace memlane::cli {

int doctor() {
  bool isWell = true;
  for (const run::Check& check : run::checkMachine()) {
    const char* verdict = check.isNeeded ? "FAIL" : "no";
    fmt::print("{:6}{:17}{}\n", check.works ? "ok" : verdict, check.subject, check.finding);
    if (!check.remedy.empty()) fmt::print("{:23}{}\n", "", check.remedy);
    isWell = isWell && (check.works || !check.isNeeded);
  }
  return isWell ? 0 : 1;
}

}  // namespace memlane::cli
