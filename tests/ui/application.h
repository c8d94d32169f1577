#pragma once

#include <QtCore/qtestsupport_core.h>

#include <filesystem>
#include <vector>

namespace memlane::testing {

/// Starts Qt, with settings and drafts in a folder of this process's own, and with no display unless QT_QPA_PLATFORM
/// says so.
void startApplication();

/// The traces that the case tests leave, or those in the folder that MEMLANE_TRACES names.
std::vector<std::filesystem::path> caseTraces();
/// "line-votes.bug"
std::filesystem::path caseTrace(const std::string& name);

template <class Condition>
[[nodiscard]] bool eventually(Condition condition) {
  constexpr int kPatience = 120'000;  // milliseconds; enough for nvcc on a busy machine
  return QTest::qWaitFor(condition, kPatience);
}

}  // namespace memlane::testing
