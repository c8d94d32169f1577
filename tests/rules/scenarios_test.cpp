// Runs each SCENARIO of the programs in scenarios/, and compares the findings with the comments beside its lines:
//   // finds RULE: WORD...     a finding on this line, whose message, notes or help hold each word; or lack it, after !
//   // fix: TEXT               on the next line: the fix that it offers
// A scenario with no such comment must be silent, even if its trace is cut. One build serves all the scenarios of a
// file.
#include <gmock/gmock.h>

#include "tests/fuzz/trace_parts.h"
#include "tests/support/diagnosed_run.h"

namespace memlane::rules {
namespace {

using namespace memlane::testing;

struct Expectation {
  std::uint32_t line = 0;
  std::string rule;
  std::vector<std::string> words;
  std::string fix;
};

struct Scenario {
  std::string file;
  std::string name;
  std::vector<Expectation> expected;
};

void PrintTo(const Scenario& scenario, std::ostream* out) { *out << scenario.file; }

std::optional<std::string> textAfter(const std::string& line, std::string_view marker) {
  const std::size_t at = line.find(marker);
  return at == std::string::npos ? std::nullopt : std::optional(line.substr(at + marker.size()));
}

/// The comments belong to the next scenario to end, so its kernels and helpers may stand just above it.
void readScenarios(const std::filesystem::path& path, std::vector<Scenario>& scenarios) {
  std::ifstream lines(path);
  Scenario next{path.filename()};
  std::uint32_t number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    if (const auto name = textAfter(line, "SCENARIO(")) next.name = name->substr(0, name->find(')'));
    if (const auto fix = textAfter(line, "// fix: ")) next.expected.back().fix = *fix;
    if (const auto finds = textAfter(line, "// finds ")) {
      std::istringstream words(finds->substr(finds->find(':') + 1));
      next.expected.push_back(
          {number, finds->substr(0, finds->find(':')), {std::istream_iterator<std::string>(words), {}}});
    }
    if (line == "}" && !next.name.empty()) scenarios.push_back(std::exchange(next, {path.filename()}));
  }
}

std::vector<Scenario> allScenarios() {
  std::vector<Scenario> scenarios;
  for (const auto& entry : std::filesystem::directory_iterator(SCENARIOS)) {
    if (entry.path().extension() == ".cu") readScenarios(entry.path(), scenarios);
  }
  return scenarios;
}

class Scenarios : public ::testing::TestWithParam<Scenario> {};

/// After each call, result and snapshot, or after some hundreds of them if there are more.
void expectSilenceWhereverCut(const replay::History& history) {
  TraceParts parts = TraceParts::of({reinterpret_cast<const char*>(history.file().data()), history.file().size()});
  for (const std::size_t stride = 1 + (parts.records.size() / 500); parts.records.size() > stride;) {
    parts.records.resize(parts.records.size() - stride);
    if (std::holds_alternative<trace::Type>(parts.records.back())) continue;
    for (const Finding& finding : diagnose(replay::History::open(MemoryFile(parts.file()).path())).findings) {
      ASSERT_EQ(finding.severity, Severity::Note) << finding.message << ", cut at record " << parts.records.size();
    }
  }
}

TEST_P(Scenarios, GiveTheFindingsInTheirComments) {
  const Scenario& scenario = GetParam();
  const ScratchFolder folder;
  const DiagnosedRun run(SCENARIOS, scenario.file, folder / "run.mlane", {scenario.name});
  SCOPED_TRACE(run.report());
  ASSERT_EQ(run.mistakes.size(), scenario.expected.size());
  EXPECT_TRUE(run.status() == 0 || !scenario.expected.empty());
  if (scenario.expected.empty()) expectSilenceWhereverCut(run.history);
  for (std::size_t i = 0; i < run.mistakes.size(); ++i) {
    const Finding& finding = run.mistakes[i];
    const Expectation& expected = scenario.expected[i];
    EXPECT_EQ(finding.rule, expected.rule);
    EXPECT_EQ(finding.location.line, expected.line);
    EXPECT_EQ(finding.fix.value_or(Fix()).preview, expected.fix);
    const std::string words = wordsOf(finding) + finding.help;
    for (const std::string& word : expected.words) {
      const bool isWanted = !word.starts_with('!');
      EXPECT_EQ(words.find(word.substr(isWanted ? 0 : 1)) != std::string::npos, isWanted) << word;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Rules, Scenarios, ::testing::ValuesIn(allScenarios()),
                         [](const auto& info) { return info.param.name; });

}  // namespace
}  // namespace memlane::rules
