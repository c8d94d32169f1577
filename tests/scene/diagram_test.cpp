#include "core/scene/diagram.h"

#include <gmock/gmock.h>

#include "core/scene/address_map.h"
#include "core/scene/closeup.h"
#include "core/scene/inspection.h"
#include "core/scene/launch_shape.h"
#include "core/scene/refusal.h"
#include "tests/scene/even_measurer.h"
#include "tests/support/trace_script.h"

namespace memlane::scene {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsSupersetOf;
using ::testing::Not;
using testing::textsOf;

constexpr Address kHost = 0x7ffc1000;
constexpr Address kDevice = 0x7f0000000000;

/// main has `int h[4]` and `int* d`.
class Scripted : public ::testing::Test {
 protected:
  Scripted() {
    using trace::TypeKind;
    script.add(trace::Source{1, "main.cu", ""});
    script.add(trace::Type{.id = 1, .kind = TypeKind::Signed, .name = "int", .size = 4});
    script.add(trace::Type{.id = 2, .kind = TypeKind::Array, .name = "int[4]", .size = 16, .target = 1, .count = 4});
    script.add(trace::Type{.id = 3, .kind = TypeKind::Pointer, .name = "int*", .size = 8, .target = 1});
    script.add(
        trace::Stack{1, {{"main", {1, 9}, {kHost, 64}, {{"h", 2, kHost, {1, 2}}, {"d", 3, kHost + 16, {1, 3}}}}}});
  }

  void seeVariables(const std::vector<int>& h, Address d = kDevice) {
    for (const Phase phase : {Phase::Before, Phase::After}) {
      script.see(phase, kHost, h);
      script.see(phase, kHost + 16, std::vector{d});
    }
  }

  /// Copies h to the start of the device's block.
  void upload() {
    script.call("cudaMemcpy", trace::Copy{{kDevice, 16}, {kHost, 16}, trace::Direction::HostToDevice});
    seeVariables({11, 22, 33, 44});
    script.see(Phase::After, kDevice, std::vector{11, 22, 33, 44});
  }

  std::shared_ptr<const Recording> finish() {
    script.finish();
    return Recording::open(script.path());
  }

  testing::TraceScript script;
  testing::EvenMeasurer measurer;
};

const Cell& cellAt(const Diagram& diagram, Address address) {
  return boxAt(diagram.arrangement(), address)->cellNear(address);
}

TEST_F(Scripted, TellsZerosFromBytesNeverWrittenAndBytesNotRecorded) {
  script.allocate({kDevice, 24});
  script.call("cudaMemcpy", trace::Copy{{kDevice, 16}, {kHost, 16}, trace::Direction::HostToDevice});
  script.see(Phase::After, kHost + 16, std::vector{kDevice});
  script.see(Phase::After, kDevice, std::vector{0});
  const Diagram diagram(finish(), 1, {}, measurer);
  EXPECT_EQ(cellAt(diagram, kDevice).face(Phase::After).text, "0");
  EXPECT_EQ(cellAt(diagram, kDevice + 4).face(Phase::After).pattern, Pattern::NotRecorded);
  EXPECT_EQ(cellAt(diagram, kDevice + 16).face(Phase::After).pattern, Pattern::NeverWritten);
  EXPECT_EQ(cellAt(diagram, kDevice + 16).face(Phase::After).text, "");
}

TEST_F(Scripted, ACopyLandsPieceByPieceFromItsSourceToItsDestination) {
  script.allocate({kDevice, 16});
  upload();
  const Diagram diagram(finish(), 1, {}, measurer);
  const auto shown = [&](double time, const char* text) {
    return std::ranges::count(textsOf(diagram.draw(time)), text);
  };
  EXPECT_EQ(shown(0, "11"), 1);
  EXPECT_EQ(shown(0.25, "11"), 2);  // at its source, and in flight
  EXPECT_EQ(shown(0.25, "44"), 1);
  EXPECT_EQ(shown(1, "44"), 2);

  const auto inFlight = [&](double time) { return std::get<Label>(diagram.draw(time).back()).rect.centre(); };
  EXPECT_TRUE(cellAt(diagram, kHost + 4).rect.contains(inFlight(0.001)));
  EXPECT_TRUE(cellAt(diagram, kDevice + 4).rect.contains(inFlight(0.499)));
}

TEST_F(Scripted, APointerIntoABlockIsMarkedAtItsVeryByte) {
  script.allocate({kDevice, 16});
  script.call("cudaMemset", trace::Fill{{kDevice, 16}});
  seeVariables({1, 2, 3, 4}, kDevice + 4);
  const Diagram diagram(finish(), 1, {}, measurer);
  ASSERT_EQ(diagram.arrows().size(), 1);
  const Rect cell = cellAt(diagram, kDevice + 4).rect;
  EXPECT_EQ(std::get<Line>(diagram.arrows()[0].shapes[1].front()).points.back(), (Point{cell.x, cell.y}));
}

TEST_F(Scripted, APointerToAHiddenBlockDoesNotLeadToTheEndOfItsNeighbour) {
  script.allocate({kDevice, 16});
  script.allocate({kDevice + 16, 16});
  script.call("cudaMemset", trace::Fill{{kDevice, 16}});
  seeVariables({1, 2, 3, 4}, kDevice + 16);
  EXPECT_TRUE(Diagram(finish(), 2, {.only = {kHost + 16, kDevice}}, measurer).arrows().empty());
}

TEST_F(Scripted, ACopysArrowEndsAtItsFirstByteAndNotInItsOverrun) {
  script.allocate({kDevice, 24});

  script.call("cudaMemcpy", trace::Copy{{kHost, 24}, {kDevice, 24}, trace::Direction::DeviceToHost});
  const Diagram diagram(finish(), 1, {}, measurer);
  const auto copy = std::ranges::find(diagram.arrows(), nullptr, &Arrow::cell);
  ASSERT_NE(copy, diagram.arrows().end());
  EXPECT_TRUE(cellAt(diagram, kHost).rect.contains(std::get<Line>(copy->shapes[1].back()).points.back()));
}

TEST_F(Scripted, APointerTakesMallocsResultInThatVeryStep) {
  constexpr Address kHeap = 0x55000000;
  script.call("malloc", trace::Allocate{.kind = MemoryKind::Heap, .width = 8}, {.address = kHeap});
  seeVariables({1, 2, 3, 4}, 0);
  script.call("cudaDeviceSynchronize", trace::Order{});
  seeVariables({1, 2, 3, 4}, kHeap);
  const Diagram diagram(finish(), 0, {}, measurer);
  EXPECT_EQ(cellAt(diagram, kHost + 16).face(Phase::Before).text, "null");
  EXPECT_EQ(cellAt(diagram, kHost + 16).face(Phase::After).link, (Link{kHeap, replay::PointerState::Valid}));
  EXPECT_EQ(cellAt(diagram, kHeap).face(Phase::After).pattern, Pattern::NeverWritten);
}

TEST_F(Scripted, ABlockWithNoNameIsCalledAfterItsStep) {
  script.allocate({kDevice, 16});
  script.call("cudaMemcpy", trace::Copy{{kHost, 4}, {kDevice + 4, 4}});
  EXPECT_EQ(Diagram(finish(), 1, {}, measurer).caption().title, "Copy 4 bytes from byte 4 of the block of step 1 to h");
}

TEST_F(Scripted, ALineInAnotherFileIsGivenWithThatFile) {
  script.add(trace::Source{2, "src/helper.cu", ""});
  const auto recording = finish();
  const rules::Finding finding{.location = {1, 9}};
  EXPECT_EQ(recording->noteText(finding, {{1, 4}, "here"}), "Line 4: here");
  EXPECT_EQ(recording->noteText(finding, {{2, 4}, "there"}), "Line 4 of helper.cu: there");
}

TEST_F(Scripted, AUsersShapeAppliesInTheLanesEvenIfItsLastRowIsShort) {
  script.allocate({kDevice, 16});
  upload();
  const Diagram diagram(finish(), 1, {.shapes = {{"d", 3}}}, measurer);
  EXPECT_EQ(boxAt(diagram.arrangement(), kDevice)->cells.size(), 4);
  EXPECT_EQ(cellAt(diagram, kDevice + 12).rect.x, cellAt(diagram, kDevice).rect.x);
  EXPECT_EQ(cellAt(diagram, kHost + 12).rect.y, cellAt(diagram, kHost).rect.y);
}

TEST_F(Scripted, BoxesGlideFromWhereTheStepBeforeHadThem) {
  script.allocate({kDevice, 16});
  upload();
  const auto recording = finish();
  const Diagram wide(recording, 1, {.room = {1400, 400}}, measurer);
  const Diagram narrow(recording, 1, {.room = {800, 400}}, measurer);
  const Box& box = *boxAt(narrow.arrangement(), kDevice);
  const double way = boxAt(wide.arrangement(), kDevice)->grid.x - box.grid.x;
  ASSERT_GT(way, 0);
  EXPECT_EQ(Glide(wide.arrangement(), 0).offsetOf(box).x, way);
  EXPECT_EQ(Glide(wide.arrangement(), Glide::kSeconds / 2).offsetOf(box).x, way / 2);
  EXPECT_EQ(Glide(wide.arrangement(), Glide::kSeconds).offsetOf(box), Point{});
}

TEST(LaunchShape, TheFactorsOfAProductTakeTheirRowsFromTheArguments) {
  const auto bytesOf = [](std::uint8_t number) { return trace::Bytes{number, 0, 0, 0}; };
  const trace::Launch product{
      .grid = {4, 3, 1}, .block = {8, 8, 1}, .arguments = {bytesOf(22), bytesOf(40), bytesOf(30)}};
  const auto columnsOf = [&](std::uint64_t elements) {
    return columnsSuggestedBy({.call = {.action = product}}, {kDevice, elements * 8}, 8).at(0);
  };
  EXPECT_EQ(columnsOf(22UL * 40), 40);
  EXPECT_EQ(columnsOf(40UL * 30), 30);
  EXPECT_EQ(columnsOf(22UL * 30), 30);
}

TEST_F(Scripted, AThousandLikeBlocksBecomeAFewAndACountAndTheirLoopOneStop) {
  for (Address block = 0; block < 1000; ++block) script.allocate({kDevice + (block * 1024), 64});
  const auto recording = finish();
  const Diagram diagram(recording, 999, {}, measurer);
  EXPECT_THAT(textsOf(diagram.draw(1)), Contains("+ 996 more like it"));
  EXPECT_NE(boxAt(diagram.arrangement(), kDevice + (999 * 1024)), nullptr);
  EXPECT_LE(recording->stops.size(), 2);
  EXPECT_THAT(recording->labelOf(recording->stops.front()), HasSubstr("cudaMalloc × "));
}

TEST_F(Scripted, TheAddressMapIsToScaleWithItsGaps) {
  script.allocate({kDevice, 1000});
  script.allocate({kDevice + 3000, 1000});
  const AddressMap map(*finish(), 1, {444, 400}, measurer);
  std::vector<std::optional<Address>> across;
  for (const double x : {72.0, 222.0, 372.0}) across.push_back(map.hit({x, 150}));
  EXPECT_THAT(across, ::testing::ElementsAre(kDevice, std::nullopt, kDevice + 3000));
}

TEST_F(Scripted, ZoomingAGibibyteGoesFromAHeatMapToCellsToBytes) {
  script.allocate({kDevice, std::uint64_t{1} << 30U});
  upload();
  const auto closeup = Closeup::of(finish(), 1, kDevice, {}, measurer);
  const Size room{900, 500};
  Camera camera = closeup->fitted(room);
  EXPECT_THAT(closeup->draw(camera, room), Contains(::testing::VariantWith<HeatMap>(::testing::_)));
  const Point corner{92, 64};
  while (camera.scale < 60) camera = closeup->zoomed(camera, room, corner, 1.1);
  EXPECT_THAT(textsOf(closeup->draw(camera, room)), IsSupersetOf({"11", "44"}));
  EXPECT_THAT(textsOf(closeup->draw(camera, room)), Not(Contains("16 00 00 00")));
  camera = closeup->zoomed(camera, room, corner, 100);
  EXPECT_THAT(textsOf(closeup->draw(camera, room)), IsSupersetOf({"22", "16 00 00 00", "+4"}));
  EXPECT_EQ(closeup->hit(camera, room, corner + Point{camera.scale * 1.5, 5}), (Range{kDevice + 4, 4}));
}

TEST_F(Scripted, PixelsInRowsAreDrawnInTheirOwnColours) {
  using trace::TypeKind;
  script.add(trace::Type{.id = 4, .kind = TypeKind::Unsigned, .name = "uint8_t", .size = 1});
  script.add(trace::Type{.id = 5,
                         .kind = TypeKind::Struct,
                         .name = "Pixel",
                         .size = 3,
                         .members = {{"b", 4, 0}, {"g", 4, 1}, {"r", 4, 2}}});
  script.add(trace::Type{.id = 6, .kind = TypeKind::Array, .name = "Pixel[2]", .size = 6, .target = 5, .count = 2});
  script.add(trace::Type{.id = 7, .kind = TypeKind::Array, .name = "Pixel[2][2]", .size = 12, .target = 6, .count = 2});
  script.add(
      trace::Stack{2, {{"main", {1, 9}, {kHost, 64}, {{"photo", 7, kHost, {1, 2}}, {"row", 6, kHost + 16, {1, 3}}}}}});
  script.add(
      trace::Call{.id = 1, .name = "cudaMemcpy", .stack = 2, .action = trace::Copy{{kHost + 16, 6}, {kHost, 6}}});
  script.add(trace::Result{.call = 1});
  script.see(Phase::After, kHost, std::vector<std::uint8_t>{10, 20, 30, 0, 0, 0, 1, 2}, 1);
  const auto recording = finish();
  const auto levelsOf = [&](Address block) {
    const Shapes shapes = Closeup::of(recording, 0, block, {}, measurer)->draw({.scale = 20}, {900, 500});
    const auto map =
        std::ranges::find_if(shapes, [](const Shape& one) { return std::holds_alternative<HeatMap>(one); });
    return std::get<HeatMap>(shapes.at(map - shapes.begin())).levels;
  };
  // Black is a colour; a pixel that was recorded in part, or not at all, has none.
  EXPECT_EQ(levelsOf(kHost), (std::vector<std::uint8_t>{30, 20, 10, 255, 0, 0, 0, 255, 0, 0, 0, 0, 0, 0, 0, 0}));
  EXPECT_EQ(levelsOf(kHost + 16).size(), 2);  // no rows, so a heat map
}

TEST_F(Scripted, ARefusedLaunchShowsTheNumberAtFaultAndItsLimit) {
  const trace::Result refused{.status = 1, .statusName = "cudaErrorInvalidValue"};
  script.call("launch", trace::Launch{.grid = {1, 66000, 1}, .block = {1, 1, 1}}, refused);
  script.call("launch", trace::Launch{.grid = {1, 1, 1}, .block = {64, 32, 1}}, refused);
  script.call("launch", trace::Launch{.grid = {1, 65535, 1}, .block = {32, 32, 1}}, refused);
  const auto recording = finish();
  const Diagram diagram(recording, 0, {}, measurer);
  const Box& kernel = diagram.arrangement().boxes.back();
  EXPECT_EQ(kernel.item->remarks.at(0).text, "never ran: 66000 blocks in y; the limit is 65535");
  EXPECT_EQ(kernel.cells.at(0).face(Phase::After).tone, Tone::Wrong);
  EXPECT_EQ(kernel.cells.at(1).face(Phase::After).tone, Tone::Device);
  EXPECT_EQ(badExtentOf(recording->history.step(1)).value_or(BadExtent{}).text,
            "2048 threads in a block; the limit is 1024");
  EXPECT_FALSE(badExtentOf(recording->history.step(2)));
}

TEST_F(Scripted, AHandleSaysWhatBecameOfIt) {
  constexpr Address kEvent = 0x5000;
  const auto use = [&](const char* name) {
    script.call(name, trace::OtherCall{{kEvent}}, {.status = 400});
    seeVariables({1, 2, 3, 4}, kEvent);
  };
  script.call("cudaEventCreateWithFlags", trace::OtherCall{{kHost + 16, 2}}, {.address = kEvent});
  use("cudaEventElapsedTime");
  use("cudaEventQuery");
  script.call("cudaEventDestroy", trace::OtherCall{{kEvent}});
  use("cudaEventQuery");
  const auto recording = finish();
  const auto textAt = [&](StepIndex step) {
    return remarkOnHandle(Stage(*recording, step), {kHost + 16, 8}).value_or(Remark{}).text;
  };
  EXPECT_EQ(textAt(1), "keeps no time: made on line 9 with cudaEventDisableTiming");
  EXPECT_EQ(textAt(2), "made on line 9");
  EXPECT_EQ(textAt(4), "destroyed on line 9");
}

TEST_F(Scripted, TheInspectorFollowsBytesBackToWhereTheyCameFrom) {
  script.allocate({kDevice, 16});
  script.call("cudaMemset", trace::Fill{{kDevice, 16}});
  upload();
  const auto recording = finish();
  const Inspection inspection = inspect(*recording, 2, {kDevice + 12, 4});
  EXPECT_EQ(inspection.name, "d[3]");
  EXPECT_THAT(inspection.bytes, ::testing::ElementsAre("2c", "00", "00", "00"));
  const Inspection::Entry& latest = inspection.entries.at(inspection.entries.size() - 2);
  EXPECT_EQ(latest.text, "h[3], by line 9");
  EXPECT_EQ(latest.jump->bytes, (Range{kHost + 12, 4}));
  EXPECT_THAT(inspection.entries.back().text, HasSubstr("cudaMemset"));

  EXPECT_EQ(lookUp(*recording, 2, "d"), (Range{kDevice, 4}));
  EXPECT_EQ(lookUp(*recording, 2, "0x7ffc1004"), (Range{kHost + 4, 4}));
  EXPECT_EQ(lookUp(*recording, 2, "nothing"), std::nullopt);
}

}  // namespace
}  // namespace memlane::scene
