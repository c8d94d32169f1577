#include <gmock/gmock.h>

#include <random>

#include "core/lessons/library.h"
#include "core/lessons/recording.h"
#include "tests/support/scratch_folder.h"

namespace memlane::lessons {
namespace {

using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class LessonFile : public ::testing::Test {
 protected:
  LessonFile() { ::setenv("XDG_DATA_HOME", folder.path().c_str(), 1); }

  testing::ScratchFolder folder;
  std::string stored = testing::contentsOf(STORED "/version-1.mlesson");
};

TEST_F(LessonFile, OfEachReleasedVersionStillPlays) {
  for (std::uint32_t version = 1; version <= kFormatVersion; ++version) {
    const figure::Deck deck = deckOf(readCourse(STORED "/version-" + std::to_string(version) + ".mlesson"));
    ASSERT_EQ(deck.size(), 4U);
    EXPECT_TRUE(deck.at(1).asks);
    ASSERT_NE(deck.at(2).mistake(), nullptr);
    EXPECT_EQ(deck.at(2).mistake()->rule, "pitch-mismatch");
    EXPECT_THAT(deck.at(0).caption, HasSubstr("512 bytes apart"));
    EXPECT_EQ(deck.at(3).recording->history.label(deck.at(3).step), "cudaMemcpy2D");
    EXPECT_EQ(deck.at(3).changedLines.size(), 2U);
  }
}

TEST_F(LessonFile, ThatIsCutDamagedOrNewerSaysSo) {
  const auto refuses = [&](const std::string& bytes, const char* cause) {
    EXPECT_THAT([&] { readCourse(folder.write("bad.mlesson", bytes)); },
                ThrowsMessage<std::runtime_error>(HasSubstr(cause)));
  };
  refuses("", "not a memlane lesson");
  refuses(std::string(stored).replace(12, 1, 1, 99), "version 99, which needs a newer memlane");
  std::mt19937 random(7);
  for (int round = 0; round < 50; ++round) {
    const std::size_t place = 20 + (random() % (stored.size() - 20));
    refuses(stored.substr(0, place), "bad.mlesson: it is damaged or cut short");
    refuses(std::string(stored).replace(place, 1, 1, static_cast<char>(~stored[place])), "damaged");
  }
}

TEST_F(LessonFile, ALectureKeepsItsOrderInOneFile) {
  writeCourse(folder / "week.mlesson", lectureOf("Week 3", {fileOf("lesson:coalescing"), fileOf("lesson:deep-copy")}));
  const Course lecture = readCourse(folder / "week.mlesson");
  EXPECT_EQ(lecture.title, "Week 3");
  const std::vector<figure::Slide> questions = deckOf(lecture).questions();
  ASSERT_EQ(questions.size(), 2U);
  EXPECT_THAT(questions[0].topic, HasSubstr("Coalescing"));
  EXPECT_THAT(questions[1].topic, HasSubstr("deep copy"));
}

TEST_F(LessonFile, ARunBecomesOneAndACaptionMustHaveItsStep) {
  const auto run = recordingOf(readCourse(STORED "/version-1.mlesson").lessons.at(0).versions.at(0));
  const figure::Deck deck = deckOf(lessonOfRun(*run, "Mine", "", {{0, "The pitch is {pitch}."}}));
  EXPECT_EQ(deck.at(0).caption, "The pitch is 512.");
  Course broken = lessonOfRun(*run, "Mine", "", {{0, ""}});
  broken.lessons[0].versions[0].captions[0].step = 1000;
  EXPECT_THAT([&] { deckOf(broken); }, ThrowsMessage<std::runtime_error>(HasSubstr("a step that it lacks")));
}

TEST_F(LessonFile, TheUsersFolderIsListedAndASourceOnlyUntilItIsRecorded) {
  const std::size_t own = library().size();
  create_directories(usersFolder());
  const auto source = folder.write("memlane/lessons/2-mine.cu", "");
  ASSERT_EQ(library().size(), own + 1);
  EXPECT_FALSE(library().back().isRecorded());
  EXPECT_THROW(fileOf("lesson:mine"), std::runtime_error);

  const auto recorded = folder.write("memlane/lessons/2-mine.mlesson", stored);
  EXPECT_EQ(library().size(), own + 1);
  EXPECT_EQ(fileOf("lesson:mine"), recorded);
  last_write_time(source, last_write_time(recorded) + std::chrono::seconds(1));
  EXPECT_EQ(library().size(), own + 2);
}

}  // namespace
}  // namespace memlane::lessons
