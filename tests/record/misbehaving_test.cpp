// The command line on programs that end badly or not at all, on several processes, and when it is killed itself.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <fstream>
#include <random>

#include "tests/run/workspace.h"
#include "tests/support/diagnosed_run.h"

namespace memlane::testing {
namespace {

using namespace ::testing;
namespace fs = std::filesystem;

constexpr const char* kRun = "memlane run -o run.mlane misbehaving.cu ";
constexpr const char* kOnceStarted = " &\nuntil [ -s started ]; do sleep 0.01; done; ";

class Misbehaving : public Test {
 protected:
  Misbehaving() { copy_file(fs::path(PROGRAMS) / "misbehaving.cu", workspace.path() / "misbehaving.cu"); }

  [[nodiscard]] std::string reportOn(const std::string& trace) const {
    const auto history = replay::History::open(workspace.path() / trace);
    return report::terminalText(history, rules::diagnose(history), false);
  }

  /// The files that the run has made, and the processes that still work in its folder.
  [[nodiscard]] std::vector<std::string> leftovers() const {
    std::vector<std::string> found;
    for (const auto& entry : fs::recursive_directory_iterator(workspace.path())) {
      const std::string name = entry.path().lexically_relative(workspace.path());
      if (name != "misbehaving.cu" && name != "started" && name != "tmp") found.push_back(name);
    }
    for (const auto& process : fs::directory_iterator("/proc")) {
      if (std::error_code gone; equivalent(process.path() / "cwd", workspace.path(), gone)) {
        std::getline(std::ifstream(process.path() / "comm"), found.emplace_back());
      }
    }
    return found;
  }

  /// Whoever reads memlane's output to its end has also waited for the sweeper.
  [[nodiscard]] std::string killedWith(const std::string& script) const {
    return workspace.shell("(set -m; " + script + ") 2>&1 | cat");
  }

  run::Workspace workspace;
};

struct Way {
  const char* name;
  const char* ending;
  const char* before = "";
  const char* after = "";
};

class MisbehavingProgram : public Misbehaving, public WithParamInterface<Way> {};

TEST_P(MisbehavingProgram, IsDiagnosedUpToItsEndAndLeavesNothingBehind) {
  const Way& way = GetParam();
  const std::string output =
      workspace.shell(fmt::format("{} -- {} {}", kRun + std::string(way.before), way.name, way.after));
  EXPECT_THAT(output, AllOf(ContainsRegex(way.ending), EndsWith("status 1\n")));
  EXPECT_THAT(reportOn("run.mlane"), AllOf(HasSubstr("[copy-overrun]"), ContainsRegex(way.ending)));
  EXPECT_THAT(leftovers(), ElementsAre("run.mlane"));
}

INSTANTIATE_TEST_SUITE_P(Each, MisbehavingProgram,
                         Values(Way{"crash", "signal 11 .* at misbehaving.cu:27"}, Way{"abort", "signal 6"},
                                Way{"thread-exit", "status 7"},
                                Way{"endless-host", "time limit, at misbehaving.cu:33", "--timeout 1"},
                                Way{"endless-kernel", "time limit, while kernel spin", "--timeout 1"},
                                Way{"endless-calls", "time limit", "--timeout 1"},
                                Way{"flood", "time limit", "--timeout 1", ">/dev/null"},
                                Way{"flood", "signal 13", "", "> >(head -1)"}, Way{"input", "status 65", "", "<<<A"},
                                Way{"input", "time limit, at misbehaving.cu", "--timeout 1", "<> <(:)"},
                                Way{"handler", "status 9"}, Way{"ignores-signals", "time limit", "--timeout 1"},
                                Way{"stack", "signal (6|11)"}, Way{"heap", "signal (6|11)"}, Way{"killed", "signal 9"},
                                Way{"closes-all", "status 0"}, Way{"exec", "status 0"}, Way{"daemon", "status 0"}),
                         [](const auto& each) { return testName(each.param.name) + std::to_string(each.index); });

TEST_F(Misbehaving, ControlCAtTheTerminalStopsTheProgramAndReports) {
  const std::string output =
      workspace.shell(fmt::format("set -m; {} -- endless-host {} kill -INT -$!; wait $!", kRun, kOnceStarted));
  EXPECT_THAT(output, AllOf(HasSubstr("[copy-overrun]"), HasSubstr("was interrupted"), EndsWith("status 1\n")));
  EXPECT_THAT(leftovers(), ElementsAre("run.mlane"));
}

TEST_F(Misbehaving, AKilledMemlaneLeavesItsTraceAndNothingElse) {
  for (const char* victim : {"$!", "-$!"}) {
    std::ignore =
        killedWith(fmt::format("rm -f started run.mlane; {} -- daemon-and-calls {} until [ -n \"$(find . -name "
                               "'*.part' -size +30k)\" ]; do sleep "
                               "0.01; done; kill -9 {}",
                               kRun, kOnceStarted, victim));
    EXPECT_THAT(reportOn("run.mlane"), AllOf(HasSubstr("[copy-overrun]"), HasSubstr("cut short")));
    EXPECT_THAT(leftovers(), ElementsAre("run.mlane"));
  }
}

TEST_F(Misbehaving, KilledDuringABuildItEndsTheBuildAndKeepsTheEarlierTrace) {
  workspace.write("Makefile", "app:\n\tdate >started; sleep 60\n");
  workspace.write("run.mlane", "earlier");
  std::ignore = killedWith(fmt::format("memlane run -o run.mlane --build make app {} kill -9 $!", kOnceStarted));
  EXPECT_EQ(workspace.read("run.mlane"), "earlier");
  EXPECT_THAT(leftovers(), UnorderedElementsAre("run.mlane", "Makefile"));
}

TEST_F(Misbehaving, TwoHundredRunsKilledAtRandomMomentsLeaveTracesThatOpen) {
  std::mt19937 random(1);
  for (int run = 0; run < 200; ++run) {
    // In turn memlane is killed, and the program.
    const char* victim = run % 2 == 0 ? "$!" : "$(<started)";
    std::ignore = killedWith(fmt::format("rm -f started run.mlane; {} -- endless-calls {} sleep 0.{:03}; kill -9 {}",
                                         kRun, kOnceStarted, random() % 30, victim));
    ASSERT_THAT(reportOn("run.mlane"), HasSubstr(run % 2 == 0 ? "cut short" : "signal 9"));
    ASSERT_THAT(leftovers(), ElementsAre("run.mlane"));
  }
}

TEST_F(Misbehaving, EachProcessThatUsesCudaHasATraceAndOneReportCoversAll) {
  const std::string output = workspace.shell(fmt::format("{} --json out.json --sarif out.sarif -- fork-before", kRun));
  EXPECT_THAT(output, AllOf(HasSubstr("memlane: process 1, in run.mlane:\nmemlane: No mistake"),
                            HasSubstr("memlane: process 2 (./misbehaving), in run.2.mlane:\nmisbehaving.cu:24: error"),
                            HasSubstr("memlane: The same holds for process 3.\n"), EndsWith("status 1\n")));
  EXPECT_THAT(reportOn("run.2.mlane"), HasSubstr("[copy-overrun]"));
  EXPECT_THAT(leftovers(), UnorderedElementsAre("run.mlane", "run.2.mlane", "run.3.mlane", "out.json", "out.sarif"));
  EXPECT_EQ(workspace.shell("jq -c '[.findings[] | [.process, .rule]], [.processes[].trace]' out.json; jq '.runs | "
                            "length' out.sarif"),
            R"([["process 2","copy-overrun"]]
["run.mlane","run.2.mlane","run.3.mlane"]
3
status 0
)");
}

TEST_F(Misbehaving, AChildThatIsForkedTooLateIsToldWhy) {
  EXPECT_THAT(workspace.shell("memlane run misbehaving.cu -- fork-after"),
              AllOf(HasSubstr("fails with cudaErrorInitializationError"), HasSubstr("forked after CUDA had started"),
                    Not(HasSubstr("unallocated"))));
  EXPECT_THAT(leftovers(), IsEmpty());
}

TEST_F(Misbehaving, RanksThatEachRunMemlaneKeepTheirOutputsApart) {
  const std::string output = workspace.shell(
      fmt::format("for rank in 0 1 2; do OMPI_COMM_WORLD_RANK=$rank {} --json out.json -- well; done", kRun));
  EXPECT_THAT(output, HasSubstr("memlane: rank 2, in run.rank2.mlane:\n"));
  EXPECT_THAT(reportOn("run.rank2.mlane"), HasSubstr("[copy-overrun]"));
  EXPECT_THAT(leftovers(), UnorderedElementsAre("run.mlane", "run.rank1.mlane", "run.rank2.mlane", "out.json",
                                                "out.rank1.json", "out.rank2.json"));
}

}  // namespace
}  // namespace memlane::testing
