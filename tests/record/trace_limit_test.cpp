#include <fmt/core.h>
#include <gmock/gmock.h>

#include "tests/support/diagnosed_run.h"

namespace memlane::testing {
namespace {

using namespace ::testing;

struct LimitedRun {
  LimitedRun(const std::string& mode, std::uint64_t limit) {
    const ScratchFolder scratch;
    const auto path = scratch.path() / "run.mlane";
    run::record({.sourcesAndFlags = {"long_run.cu"},
                 .arguments = {mode},
                 .folder = PROGRAMS,
                 .device = run::DeviceChoice::Emulated,
                 .trace = path,
                 .traceLimit = limit,
                 .onOutput = [](std::string_view /*text*/) {}});
    EXPECT_LE(file_size(path), limit);
    const auto history = replay::History::open(path);
    const rules::Diagnosis diagnosis = rules::diagnose(history);
    for (const rules::Finding& finding : diagnosis.findings) {
      std::string& line = findings.emplace_back(fmt::format("{} at {}", finding.rule, finding.location.line));
      for (const rules::Note& note : finding.notes) line += fmt::format(", {}", note.location.line);
    }
    steps = history.stepCount();
    remarks = diagnosis.remarks;
    status = report::exitStatus(history, diagnosis);
  }

  std::vector<std::string> findings;  ///< each with the lines of its notes
  std::vector<std::string> remarks;
  replay::StepIndex steps = 0;
  int status = 0;
};

TEST(TraceLimit, KeepsLateFindingsAndTheirCauses) {
  const LimitedRun whole("wrong", run::kUsualTraceLimit);
  const LimitedRun limited("wrong", run::kSmallestTraceLimit);
  EXPECT_THAT(whole.findings, ElementsAre(StartsWith("kernel-out-of-bounds at 6"), StartsWith("copy-overrun at 19"),
                                          StartsWith("use-after-free at 25")));
  EXPECT_THAT(whole.remarks, IsEmpty());
  EXPECT_EQ(limited.findings, whole.findings);
  EXPECT_LT(limited.steps, whole.steps / 4);
  EXPECT_THAT(limited.remarks, ElementsAre(HasSubstr("uneventful steps were left out")));
}

TEST(TraceLimit, MakesNoMistakeUpFromWhatItLeftOut) {
  const LimitedRun run("right", run::kSmallestTraceLimit);
  EXPECT_THAT(run.findings, IsEmpty());
  EXPECT_EQ(run.status, 0);
}

TEST(TraceLimit, SaysSoWhenEvenTheBlocksAreTooMany) {
  const LimitedRun run("leaks", run::kSmallestTraceLimit);
  EXPECT_THAT(run.remarks, Contains(HasSubstr("the rest of the run was not checked")));
  EXPECT_EQ(run.status, 3);
}

}  // namespace
}  // namespace memlane::testing
