#include "core/lab/saved_program.h"

#include <gmock/gmock.h>

#include "core/lab/mistakes.h"
#include "tests/lab/outcome.h"
#include "tests/run/workspace.h"

namespace memlane::lab {
namespace {

replay::History compileAndRun(const std::string& source) {
  const run::Workspace workspace;
  workspace.write("saved.cu", source);
  const auto trace = workspace.path() / "saved.mlane";
  run::record({.sourcesAndFlags = {"saved.cu"},
               .folder = workspace.path(),
               .device = run::DeviceChoice::Emulated,
               .trace = trace,
               .onOutput = [](std::string_view) {}});
  return replay::History::open(trace);
}

TEST(SavedProgram, CompilesAndRoundTripsForEveryPairOfLayouts) {
  // Each program goes into a namespace of one source, since compiling takes seconds.
  std::string source =
      "#include <cuComplex.h>\n#include <cstdint>\n#include <cstdio>\n#include <cstdlib>\n#include <vector>\n";
  std::string calls;
  std::string expected;
  const auto add = [&](const RoundTrip& trip) {
    const std::string name = "program" + std::to_string(calls.size());
    source += "namespace " + name + " {\n" + programFor(trip) + "}\n";
    calls += name + "::main();\n";
    expected += "0 values came back wrong\n";
  };
  std::size_t turn = 0;
  for (const auto& host : layout::kinds()) {
    for (const auto& device : layout::kinds()) {
      ++turn;
      add({layout::elements()[turn % layout::elements().size()].element, 3, turn % 7 == 0 ? 11U : 4U,
           turn % 5 < 2 ? 2U : 1U, turn % 11 < 5, host.kind, buffers::kHostMemories[turn % 3], device.kind});
    }
  }
  add({.depth = 3});
  const replay::History history = compileAndRun(source + "int main() {\n" + calls + "}\n");
  EXPECT_EQ(history.output(), expected) << history.ending()->reason;
  EXPECT_THAT(rulesFoundIn(history), ::testing::IsEmpty());
}

TEST(SavedProgram, MakesTheSameMistakeAsTheLab) {
  Lab lab({});
  const Mistake& mistake = *std::ranges::find(mistakes(), "jagged-as-flat", &Mistake::name);
  const RoundTrip setting = settingFor(mistake, {});
  const RoundTrip trip = commit(mistake, setting, outcomeOf(lab, setting).reply);
  EXPECT_THAT(rulesFoundIn(compileAndRun(programFor(trip))), ::testing::ElementsAre("jagged-as-flat"));
}

}  // namespace
}  // namespace memlane::lab
