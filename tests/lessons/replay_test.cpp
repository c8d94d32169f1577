// memlane's own lessons, as the build recorded them.
#include <gmock/gmock.h>

#include <map>
#include <set>

#include "core/lessons/library.h"
#include "core/lessons/script.h"
#include "core/report/report.h"
#include "core/rules/catalog.h"
#include "tests/support/diagnosed_run.h"

namespace memlane::lessons {
namespace {

using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

/// Where nothing is illegal: what each version's captions must say, worked out from the programs.
const std::map<std::string, std::pair<std::string, std::string>> kEffects{
    {"row-and-column-major", {"It gets 1, 3 and 5", "is 1, 2 and 3"}},
    {"struct-of-arrays", {"4 sectors for the 32 bytes", "32 bytes lie in 1 sector."}},
    {"eigenvectors", {"and not 3 and 4", "adds up to 7"}},
    {"coalescing", {"8 sectors, for only 32 bytes", "lie in 1 sector."}},
};

std::vector<std::filesystem::path> sources() {
  std::set<std::filesystem::path> paths(std::filesystem::directory_iterator(SOURCES), {});
  std::erase_if(paths, [](const std::filesystem::path& path) { return path.extension() != ".cu"; });
  return {paths.begin(), paths.end()};
}

std::vector<std::string> mistakesOf(const scene::Recording& run) {
  std::vector<std::string> rules;
  for (const rules::Finding& finding : run.diagnosis.findings) {
    if (finding.severity != rules::Severity::Note) rules.push_back(finding.rule);
  }
  return rules;
}

std::string captionsOf(const Version& version) {
  std::string text;
  for (const Caption& caption : version.captions) text += caption.text + '\n';
  return text;
}

class OwnLesson : public ::testing::TestWithParam<std::filesystem::path> {
 protected:
  std::string name = nameOf(GetParam());
  Lesson lesson = readCourse(fileOf("lesson:" + name)).lessons.at(0);
};

TEST_P(OwnLesson, GoesWrongAsItSaysAndThenRight) {
  ASSERT_EQ(lesson.versions.size(), 2U);
  const auto wrong = recordingOf(lesson.versions[0]);
  const auto right = recordingOf(lesson.versions[1]);
  if (lesson.rules.empty()) {
    EXPECT_THAT(mistakesOf(*wrong), IsEmpty());
    EXPECT_THAT(captionsOf(lesson.versions[0]), HasSubstr(kEffects.at(name).first));
    EXPECT_THAT(captionsOf(lesson.versions[1]), HasSubstr(kEffects.at(name).second));
  } else {
    EXPECT_THAT(mistakesOf(*wrong), ElementsAre(lesson.rules.front()))
        << report::terminalText(wrong->history, wrong->diagnosis, false);
    const auto showsIt = [&](const Caption& caption) { return caption.step == wrong->chiefFinding()->step; };
    EXPECT_TRUE(wrong->chiefFinding() != nullptr && std::ranges::any_of(lesson.versions[0].captions, showsIt));
  }
  EXPECT_THAT(right->diagnosis.findings, IsEmpty()) << report::terminalText(right->history, right->diagnosis, false);
  EXPECT_EQ(report::exitStatus(right->history, right->diagnosis), 0);
  EXPECT_EQ(std::ranges::count_if(lesson.versions[0].captions, &Caption::asks), 1);
  EXPECT_THAT(lesson.versions[1].changedLines, Not(IsEmpty()));

  // A digit may be an index, or the 2 of "2D". Any other number has to come from the run.
  for (const Program& program : readScript(GetParam()).programs) {
    for (const Cue& cue : program.cues) EXPECT_THAT(cue.caption.text, Not(ContainsRegex("(^| )[0-9]+[ ,.?]")));
  }
}

INSTANTIATE_TEST_SUITE_P(, OwnLesson, ::testing::ValuesIn(sources()),
                         [](const auto& info) { return testing::testName(nameOf(info.param)); });

TEST(OwnLessons, EveryRuleLinksToOne) {
  EXPECT_GE(sources().size(), 21U);
  for (const rules::RuleInfo& rule : rules::catalog()) EXPECT_NE(lessonOn(rule.name), "") << rule.name;
  EXPECT_EQ(lessonOn("padding-access"), "pitched-row");
  EXPECT_EQ(lessonOn("invalid-free"), "block-lifetime");
}

}  // namespace
}  // namespace memlane::lessons
