#include "core/lessons/script.h"

#include <gmock/gmock.h>

#include "core/lessons/library.h"
#include "core/lessons/numbers.h"
#include "core/lessons/recording.h"
#include "tests/support/scratch_folder.h"

namespace memlane::lessons {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

constexpr std::string_view kScript = R"(//: Title: Two ways
//: About: It goes on
//: in a second line.
//: Memory: 2K

int a;
//: First: a caption
//: Fixed: Again
//: Show: a, b
#ifndef FIXED // wrong
  //: Ask: What now?
  //: Show: map
#if 0
#else
#endif
#else
int b;
#endif
int c;
)";

class LessonScript : public ::testing::Test {
 protected:
  Script read(std::string_view text) const { return readScript(folder.write("a.cu", text)); }
  testing::ScratchFolder folder;
};

TEST_F(LessonScript, HoldsTwoPlainProgramsWithTheirCaptions) {
  const Script script = read(kScript);
  EXPECT_EQ(script.lesson.summary, "It goes on in a second line.");
  EXPECT_EQ(script.deviceMemory, 2048U);
  const Program& wrong = script.programs.at(0);
  const Program& right = script.programs.at(1);
  EXPECT_EQ(wrong.text, "int a;\n#if 0\n#else\n#endif\nint c;\n");
  EXPECT_EQ(right.text, "int a;\nint b;\nint c;\n");
  EXPECT_THAT(right.changedLines, ElementsAre(2));
  ASSERT_EQ(wrong.cues.size(), 2U);
  EXPECT_EQ(wrong.cues[0].caption.text, "First: a caption");
  EXPECT_EQ(wrong.cues[0].line, 2U);
  EXPECT_TRUE(wrong.cues[1].caption.asks);
  EXPECT_EQ(wrong.cues[1].caption.picture, figure::Picture::Map);
  EXPECT_THAT(right.cues.at(0).caption.blocks, ElementsAre("a", "b"));
}

TEST_F(LessonScript, ReadsTheSameAsWindowsSavesIt) {
  std::string saved = "\xef\xbb\xbf";
  for (const char byte : kScript) saved += byte == '\n' ? "\r\n" : std::string(1, byte);
  const Script script = read(saved);
  EXPECT_EQ(script.lesson.title, "Two ways");
  EXPECT_EQ(script.programs.at(0).text, read(kScript).programs.at(0).text);
}

TEST_F(LessonScript, AMistakeIsNamedWithItsLine) {
  for (const auto& [text, complaint] : std::initializer_list<std::pair<const char*, const char*>>{
           {"int a;\n", "needs a line such as"},
           {"//: Title: T\nint a;\n", "needs a caption"},
           {"\xff\xfe/", "a.cu:1: the file is in UTF-16"},
           {"//: Title: T\n//: Rules: nonsense\n", "a.cu:2: there is no rule called nonsense"},
           {"//: Title: T\n//: Memory: lots\n", "a.cu:2: Memory takes"},
           {"//: Title: T\n//: Show: a\n", "a.cu:2: Show belongs"},
           {"//: Title: T\n#ifdef FIXED\n", "no #endif"},
           {"//: Title: T\n//: Fixed: x\n", "no #ifdef FIXED"}}) {
    EXPECT_THAT(([this, script = text] { read(script); }), ThrowsMessage<std::runtime_error>(HasSubstr(complaint)));
  }
}

TEST(LessonNumbers, ComeFromTheRunBeforeAQuestionAndAfterAnAnswer) {
  const Version version = readCourse(fileOf("lesson:host-and-device")).lessons.at(0).versions.at(1);
  const auto run = recordingOf(version);
  const scene::StepIndex download = version.captions.at(0).step;
  const auto filled = [&](const char* text, bool asks) { return withNumbers({download, text, asks}, run->history); };
  EXPECT_EQ(filled("{v[2]} {gpu[2]}", true), "7 14");
  EXPECT_EQ(filled("{v[2]}, {bytes}, {sizeof gpu}, {sizeof *gpu}, {output} {", false),
            "14, 12 bytes, 8 bytes, 12 bytes, 10 {");
  EXPECT_THAT([&] { filled("{v[3]}", false); }, ThrowsMessage<std::invalid_argument>(HasSubstr("{v[3]} has no value")));
}

TEST_F(LessonScript, OneThatDoesNotBuildGivesTheCompilersMessage) {
  const auto source = folder.write("a b.cu", "//: Title: T\nint main() {\n//: Oops\nreturn missing;\n}\n");
  EXPECT_THAT([&] { recordLesson(source); }, ThrowsMessage<std::runtime_error>(HasSubstr("\"missing\" is undefined")));
}

}  // namespace
}  // namespace memlane::lessons
