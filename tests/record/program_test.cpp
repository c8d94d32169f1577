#include <gmock/gmock.h>

#include "tests/support/diagnosed_run.h"

namespace memlane::testing {
namespace {

TEST(RecordedProgram, AwkwardHostCodeRunsUnchangedAndRaisesNoAlarm) {
  const ScratchFolder scratch;
  const DiagnosedRun run(PROGRAMS, "awkward_host.cu", scratch.path() / "run.mlane");
  EXPECT_EQ(run.history.output(), "29\n");
  EXPECT_EQ(run.status(), 0);
  EXPECT_TRUE(run.mistakes.empty()) << run.report();
}

}  // namespace
}  // namespace memlane::testing
