// Runs the wrong and the right program of each rule's explanation.
#include <gmock/gmock.h>

#include "core/rules/catalog.h"
#include "core/rules/rule.h"
#include "tests/support/diagnosed_run.h"

namespace memlane::rules {
namespace {

using namespace memlane::testing;

std::string programIn(std::string_view page, char side) {
  constexpr std::string_view kFence = "```diff\n";
  std::istringstream lines{std::string(page.substr(page.find(kFence) + kFence.size()))};
  std::string program;
  for (std::string line; std::getline(lines, line) && line != "```";) {
    if (line.empty() || line[0] == ' ' || line[0] == side) program += line.erase(0, 1) + "\n";
  }
  return program;
}

std::vector<std::string> ruleNames() {
  std::vector<std::string> names;
  for (const Rule* rule : rulesInOrder()) names.emplace_back(rule->name);
  return names;
}

class Explanation : public ::testing::TestWithParam<std::string> {};

TEST_P(Explanation, ShowsItsRuleAndTheCure) {
  const RuleInfo* rule = findRule(GetParam());
  ASSERT_NE(rule, nullptr);
  const ScratchFolder folder;
  folder.write("wrong.cu", programIn(rule->explanation, '-'));
  const DiagnosedRun wrong(folder.path(), "wrong.cu", folder / "wrong.mlane");
  ASSERT_EQ(wrong.mistakes.size(), 1U) << wrong.report();
  EXPECT_EQ(wrong.mistakes[0].rule, rule->name) << wrong.report();

  folder.write("right.cu", programIn(rule->explanation, '+'));
  const DiagnosedRun right(folder.path(), "right.cu", folder / "right.mlane");
  EXPECT_TRUE(right.diagnosis.findings.empty()) << right.report();
  EXPECT_EQ(right.status(), 0) << right.report();
}

INSTANTIATE_TEST_SUITE_P(Rules, Explanation, ::testing::ValuesIn(ruleNames()),
                         [](const auto& info) { return testName(info.param); });

TEST(Catalog, ExplainsNothingButRules) { EXPECT_EQ(catalog().size(), rulesInOrder().size()); }

}  // namespace
}  // namespace memlane::rules
