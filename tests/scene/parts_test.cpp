#include <gmock/gmock.h>

#include <random>

#include "core/scene/folding.h"
#include "core/scene/router.h"
#include "core/scene/stage.h"
#include "tests/scene/even_measurer.h"

namespace memlane::scene {
namespace {

using ::testing::ElementsAre;

TEST(Folding, ShowsTheFirstFewACountAndTheLast) {
  EXPECT_THAT(fold(1000, {0, 999}, 5), ElementsAre(Span{0, 1}, Span{1, 1}, Span{2, 1}, Span{3, 996}, Span{999, 1}));
}

TEST(Folding, CoversEveryIndexOnceWithinItsBudgetAndShowsTheFirstAnchor) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const std::uint64_t count = 1 + (random() % (trial % 2 == 0 ? 30 : std::uint64_t{1} << 60U));
    const std::vector<std::uint64_t> anchors{random() % count, random() % count, count - 1};
    const std::size_t budget = 3 + (random() % 12);
    const std::vector<Span> spans = fold(count, anchors, budget);
    std::uint64_t next = 0;
    for (const Span span : spans) ASSERT_EQ(std::exchange(next, next + span.count), span.first);
    ASSERT_EQ(next, count);
    ASSERT_LE(spans.size(), budget);
    ASSERT_THAT(spans, ::testing::Contains(Span{anchors[0], 1}));
    ASSERT_TRUE(count > budget || spans.size() == count);
  }
}

TEST(RowParts, AgreeWithLookingAtEveryByte) {
  std::mt19937_64 random(2);
  for (int trial = 0; trial < 300; ++trial) {
    Region region{
        .address = 100, .width = 1 + (random() % 9), .height = 1 + (random() % 5), .depth = 1 + (random() % 3)};
    region.pitch = region.width + (random() % 7);
    region.slicePitch = region.pitch * (region.height + (random() % 2));
    const Range within{90 + (random() % 150), random() % 60};
    std::vector<Address> expected;
    for (Address byte = within.address; byte < within.end(); ++byte) {
      if (region.ordinalOf(byte)) expected.push_back(byte);
    }
    std::vector<Address> found;
    for (const RowPart& part : partsOf(region, within)) {
      for (Address byte = part.bytes.address; byte < part.bytes.end(); ++byte) found.push_back(byte);
    }
    ASSERT_EQ(found, expected);
  }
}

TEST(Router, GoesStraightWhereItCanAndRoundWhatIsInTheWay) {
  const Rect from{10, 40, 40, 20};
  const Rect to{300, 40, 40, 20};
  const Rect wall{150, 20, 40, 60};
  const std::vector<Port> starts{{{50, 50}, from, true}};
  const std::vector<Port> ends{{{300, 50}, to, false}};
  EXPECT_THAT(Router({400, 200}, {from, to}, {50}).route(starts, ends, 1), ElementsAre(Point{50, 50}, Point{300, 50}));

  const std::vector<Point> path = Router({400, 200}, {from, to, wall}, {50}).route(starts, ends, 1);
  ASSERT_EQ(path.size(), 6);
  EXPECT_TRUE(path[2].y < wall.y || path[2].y > wall.bottom());
  EXPECT_TRUE(Router({400, 200}, {from, to, {150, 0, 40, 200}}, {50}).route(starts, ends, 1).empty());
}

TEST(Text, WrapsAtSpacesAndNeverSplitsACharacter) {
  const testing::EvenMeasurer measurer;
  const double five = measurer.width("12345", Font::Code);
  EXPECT_THAT(measurer.wrap("ab cd  efghijk l", Font::Code, five), ElementsAre("ab cd", "efghi", "jk l"));
  EXPECT_EQ(measurer.elide("матрица", Font::Code, five), "матр…");
  EXPECT_EQ(measurer.elide("short", Font::Code, five), "short");
}

TEST(Text, GivesSizesExactlyWhileTheyAreShort) {
  EXPECT_EQ(sizeText(9999), "9999 B");
  EXPECT_EQ(sizeText(std::uint64_t{1} << 30U), "1 GiB");
  EXPECT_EQ(sizeText(~std::uint64_t{0}), "16 EiB");
}

}  // namespace
}  // namespace memlane::scene
