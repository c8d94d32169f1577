// The picture of every step of every case, measured with the real fonts.
#include <gmock/gmock.h>

#include "core/figure/figure.h"
#include "tests/scene/even_measurer.h"
#include "tests/ui/application.h"
#include "tests/ui/flaws.h"
#include "ui/paint/fonts.h"

namespace memlane::scene {
namespace {

using namespace memlane::testing;
using ::testing::IsEmpty;
using ::testing::IsSupersetOf;

class Geometry : public ::testing::Test {
 protected:
  Geometry() { startApplication(); }

  static std::vector<std::string> textsAtFinding(const std::string& name) {
    const auto recording = Recording::open(caseTrace(name));
    return textsOf(
        figure::Figure({recording, recording->openingStep()}, {.showsFinding = false}, ui::measurer()).at().shapes);
  }
};

TEST_F(Geometry, NothingOverlapsOrIsClippedAtAnyStep) {
  ASSERT_THAT(caseTraces(), ::testing::Not(IsEmpty()));
  for (const std::filesystem::path& trace : caseTraces()) {
    const auto recording = Recording::open(trace);
    for (StepIndex step = 0; step < recording->history.stepCount(); ++step) {
      SCOPED_TRACE(trace.filename().string() + ", step " + std::to_string(step + 1));
      for (const View& view : {View{.room = {953, 400}}, View{.room = {620, 300}, .trueScale = true}}) {
        EXPECT_THAT(flawsIn(Diagram(recording, step, view, ui::measurer())), IsEmpty()) << view.room.width;
      }
      const Scene figure = figure::Figure({recording, step}, {}, ui::measurer()).at();
      EXPECT_THAT(flawsIn(figure.shapes, figure.size), IsEmpty());
    }
  }
}

TEST_F(Geometry, EveryFindingMakesASlideThatTheBackRowCanRead) {
  for (const std::filesystem::path& trace : caseTraces()) {
    const auto recording = Recording::open(trace);
    for (const double aspect : {4.0 / 3, 16.0 / 9}) {
      SCOPED_TRACE(trace.filename().string() + " at " + std::to_string(aspect));
      const Scene slide =
          figure::Figure({recording, recording->openingStep()}, {.aspect = aspect}, ui::measurer()).at();
      EXPECT_THAT(flawsIn(slide.shapes, slide.size), IsEmpty());
      EXPECT_LE(std::max(slide.size.height, slide.size.width / aspect), 40 * fontSize(Font::Small));
    }
  }
}

TEST_F(Geometry, TheAuditSeesOverlappingAndClippedText) {
  const Shapes shapes{Label{{0, 0, 30, 10}, "a"}, Label{{20, 5, 30, 10}, "b"}, Label{{90, 0, 30, 10}, "c"}};
  EXPECT_THAT(flawsIn(shapes, {100, 100}), ::testing::ElementsAre("b overlaps a", "c is clipped"));
}

TEST_F(Geometry, TheMistakeShowsWithoutTheFindingsText) {
  EXPECT_THAT(textsAtFinding("line-votes.bug"),
              IsSupersetOf({"pitch 512 B", "padding 332 B", "rows read 180 B apart, not 512 B", "row 11"}));
  EXPECT_THAT(textsAtFinding("spring-modes.bug"),
              IsSupersetOf({"double[3][3] · 72 B", "24 B · unreachable", "modes[0][1]"}));
  EXPECT_THAT(textsAtFinding("add-position.bug"), IsSupersetOf({"10, 21", "32, 43", "16 B · unreachable", "40"}));
}

}  // namespace
}  // namespace memlane::scene
