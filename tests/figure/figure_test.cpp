#include <gmock/gmock.h>

#include "core/figure/view.h"
#include "core/lessons/library.h"
#include "tests/scene/even_measurer.h"
#include "tests/support/trace_script.h"

namespace memlane::figure {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using ::testing::Not;
using ::testing::ThrowsMessage;

const testing::EvenMeasurer kMeasurer;

Deck lesson(const std::string& name) { return lessons::deckOf(lessons::readCourse(lessons::fileOf("lesson:" + name))); }
Deck wrongRunOf(const std::string& name) { return Deck(lesson(name).at(0).recording); }

Figure figureOf(const Deck& deck, std::string_view text) {
  View view;
  view.read(text);
  return figuresOf(deck, view, false, 1, kMeasurer).at(0).second;
}
std::vector<std::string> textsOf(const Deck& deck, std::string_view text) {
  return testing::textsOf(figureOf(deck, text).at().shapes);
}

TEST(Anchors, NameAStepByNumberLineOrLabel) {
  const Deck run = wrongRunOf("wrong-variable");
  EXPECT_THAT(run.named("2"), ElementsAre(1));
  EXPECT_THAT(run.named("cudaMalloc#2"), ElementsAre(1));
  EXPECT_THAT(run.named("cudaMemcpy"), ElementsAre(2));
  EXPECT_THAT(run.named("line:5"), ElementsAre(1));
  EXPECT_EQ(run.named("all").size(), run.size());
  for (const Deck& deck : {run, lesson("deep-copy")}) {
    for (std::size_t index = 0; index < deck.size(); ++index)
      EXPECT_THAT(deck.named(deck.anchorOf(index)), ElementsAre(index));
  }
}

TEST(Anchors, NameARangeOfSteps) {
  const Deck run = wrongRunOf("bytes-and-elements");
  EXPECT_THAT(run.named("2..4"), ElementsAre(1, 2, 3));
  for (const char* anchor : {"3..2", "0..2", "2..99"})
    EXPECT_THROW(std::ignore = run.named(anchor), std::invalid_argument);
}

TEST(Outline, HoldsTheWholeFirstPassOfALoop) {
  testing::TraceScript script;
  for (int pass = 0; pass < 5; ++pass) {
    script.call("cudaGetLastError", trace::ErrorCheck{});
    script.call("cudaDeviceSynchronize", trace::Order{});
  }
  script.finish();
  EXPECT_THAT(Deck(scene::Recording::open(script.path())).outline(), ElementsAre(0, 1));
}

TEST(ViewFile, FailsIfItsAnchorIsGoneOrALineMakesNoSense) {
  const Deck run = wrongRunOf("wrong-variable");
  for (const auto& [text, complaint] : std::initializer_list<std::pair<const char*, const char*>>{
           {"step: cudaMalloc#3", "only 2 of them"},
           {"step: scale", "none is called scale"},
           {"step: line:1", "no step on line 1"},
           {"step: 0", "no step 0"},
           {"step: all", "at most 1"},
           {"blocks: gone", "no block called gone"},
           {"callout: gone: text", "no block called gone"},
           {"blocks: v\ncallout: &a: text", "not in the picture"},
           {"# remark\ncolour: red", "line 2 of the view: there is no setting called colour"},
           {"time: nan", "time takes 0..1"},
           {"size: 99999x10", "size takes"},
           {"crop: perhaps", "yes or no"},
           {"width 900", "name: value"}}) {
    EXPECT_THAT(([&run, view = text] { figureOf(run, view); }),
                ThrowsMessage<std::invalid_argument>(HasSubstr(complaint)));
  }
}

TEST(ViewFile, ChoosesBlocksAndWords) {
  const Deck run = wrongRunOf("bytes-and-elements");
  EXPECT_THAT(textsOf(run, ""), Contains("int[4] · 16 B").Times(2));
  const auto texts = textsOf(run,
                             "\xef\xbb\xbf"
                             "blocks: v\r\ntitle: Mine: 1\r\ncallout: v: Too few\r\nsource: 1\r\n");
  EXPECT_THAT(texts, Contains("int[4] · 16 B").Times(1));
  EXPECT_THAT(texts, IsSupersetOf({"Mine: 1", "Too few", "cudaMemcpy(v, gpu, N, cudaMemcpyDeviceToHost);"}));
}

TEST(ViewFile, GivesABlockItsRowLength) {
  const Deck run = wrongRunOf("bytes-and-elements");
  EXPECT_THAT(textsOf(run, "columns: gpu = 2"), Contains("int[2][2] · 16 B"));
  EXPECT_THAT([&] { figureOf(run, "columns: gone=2"); },
              ThrowsMessage<std::invalid_argument>(HasSubstr("no block called gone")));
}

TEST(Figures, WrapTheirStatementRatherThanCutIt) {
  EXPECT_THAT(textsOf(wrongRunOf("deep-copy"), "width: 480\nsource: 1\nno-finding: yes"),
              Contains("cudaMemcpyHostToDevice);"));
}

TEST(Figures, CroppedKeepEveryCellAndSayWhichDeviceRan) {
  const Deck run = wrongRunOf("bytes-and-elements");
  EXPECT_LT(figureOf(run, "crop: yes").size().width, 800);
  EXPECT_THAT(textsOf(run, "crop: yes"), IsSupersetOf({"5", "6", "7", "8", "Emulated device"}));
}

TEST(Figures, ShowHolesAndMemoryInUse) {
  const Deck run = wrongRunOf("fragmentation");
  const auto map = textsOf(run, "picture: map");
  EXPECT_THAT(map, Contains("384 KiB").Times(2));
  EXPECT_THAT(map, IsSupersetOf({"kept", "refused", "512 KiB"}));
  EXPECT_THAT(textsOf(run, "picture: plot"), IsSupersetOf({"640 KiB", "host", "device"}));
}

TEST(Questions, GiveNothingAway) {
  for (const lessons::Entry& entry : lessons::library()) {
    if (entry.isUsers) continue;
    const Figure figure = figureOf(lesson(entry.name), "worksheet: yes");
    for (const scene::Shape& shape : figure.at().shapes) {
      std::visit([&](const auto& part) { EXPECT_NE(part.tone, scene::Tone::Wrong) << entry.name; }, shape);
    }
    EXPECT_EQ(figure.at().description, figure.slide().caption);
  }
  EXPECT_THAT(textsOf(lesson("memset-bytes"), "step: finding"), Contains("16843009"));
  EXPECT_THAT(textsOf(lesson("memset-bytes"), "worksheet: yes"), Not(Contains(HasSubstr("16843009"))));
}

TEST(Questions, StandAboveTheirAnswersOnAPage) {
  EXPECT_THAT(textsOf(lesson("memset-bytes"), ""), Contains("What will each int hold after this?"));
}

TEST(Questions, ComeBeforeARunsMistakes) {
  const Deck run = wrongRunOf("bytes-and-elements");
  const auto [slides, start] = run.talk(run.keySlide());
  EXPECT_TRUE(slides.at(start).asks);
  EXPECT_NE(slides.at(start + 1).mistake(), nullptr);
  EXPECT_EQ(slides.size(), run.size() + 1);
}

}  // namespace
}  // namespace memlane::figure
