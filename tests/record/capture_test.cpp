#include "core/trace/codec.h"
#include "tests/record/recording.h"

namespace memlane::record {
namespace {

using namespace testing;
using trace::Phase;

TEST(Capture, ShowsBothSidesOfACopyBeforeAndAfter) {
  const Recording run("roundTrip");
  const auto copies = run.callsNamed("copy");
  ASSERT_THAT(copies, SizeIs(2));
  EXPECT_EQ(run.intAt(run.shown("values") + 4, copies[0], Phase::Before), 2);
  EXPECT_EQ(run.intAt(run.shown("block") + 4, copies[0], Phase::Before), 0);
  EXPECT_EQ(run.intAt(run.shown("block") + 4, copies[0], Phase::After), 2);
  EXPECT_EQ(run.intAt(run.shown("result") + 12, copies[0], Phase::Before), 9) << "the stack points to it";
  EXPECT_EQ(run.intAt(run.shown("result") + 12, copies[1], Phase::After), 4);
  EXPECT_THAT(run.frames(copies[0]), Contains(Field(&trace::RawFrame::base, run.shown("base"))));
  EXPECT_FALSE(run.intAt(run.shown("block"), copies[1], Phase::Before)) << "it has not changed since";
  EXPECT_NE(copies[0].stack, copies[1].stack);
}

TEST(Capture, HeapStepsAreTheProgramsOwnAndHaveItsNames) {
  const Recording run("roundTrip");
  std::vector<std::string> names;
  std::ranges::transform(run.calls, std::back_inserter(names), &trace::Call::name);
  EXPECT_THAT(names, ElementsAre("new[]", "allocate", "copy", "copy", "delete[]"));
  EXPECT_EQ(run.results.at(1).address, run.shown("result"));
  EXPECT_TRUE(run.captured(run.calls.front()));
}

TEST(Capture, ThinsOutInALoopExceptWhereThereIsTrouble) {
  const Recording run("longLoop");
  const auto lateCaptures = [&](std::string_view name) {
    std::vector<std::size_t> passes;
    const auto calls = run.callsNamed(name);
    for (std::size_t pass = 1; pass <= calls.size(); ++pass) {
      if (run.captured(calls[pass - 1]) != (pass <= 16)) passes.push_back(pass);
    }
    return passes;
  };
  EXPECT_THAT(lateCaptures("copy"), ElementsAre(32, 64, 128, 256, 512, 1024, 2048, 2500));
  EXPECT_THAT(lateCaptures("call"), ElementsAre(32, 50, 64));
  EXPECT_LT(run.stacks.size(), 10);
}

TEST(Capture, KeepsTheEndsOfALargeBlock) {
  const Recording run("largeBlock");
  const trace::Call copy = run.callsNamed("copy").at(0);
  EXPECT_EQ(run.intAt(run.shown("values") + 40, copy, Phase::Before), 10);
  EXPECT_EQ(run.intAt(run.shown("values") + 15'999'996, copy, Phase::Before), 3'999'999);
  std::size_t total = 0;
  for (const auto& [call, piece] : run.bytes) total += piece.bytes.size();
  EXPECT_LT(total, 500'000);
}

TEST(Capture, AnnouncesASilentBlockThatATablePointsTo) {
  const Recording run("rowsAfterManyBlocks");
  const trace::Call copy = run.callsNamed("copy").at(0);
  const auto row =
      std::ranges::find_if(run.results, [&](auto& each) { return each.second.address == run.shown("row"); });
  ASSERT_NE(row, run.results.end());
  EXPECT_LT(row->first, copy.id);
  EXPECT_EQ(run.calls[row->first - 1].stack, 0);
  EXPECT_EQ(run.intAt(run.shown("row") + 8, copy, Phase::Before), 6);
  EXPECT_LT(run.calls.size(), 600);
}

TEST(Capture, SendsAStackAgainWhenItsArrayChangesLength) {
  const auto calls = Recording("arraysOfTwoLengths").callsNamed("call");
  ASSERT_THAT(calls, SizeIs(2));
  EXPECT_NE(calls[0].stack, calls[1].stack);
}

/// Plants a value in the environment, and leaves all the records in `encoded`.
Recording recordWithSecret(const std::string& scenario, std::string& encoded) {
  auto options = Recording::optionsFor(scenario);
  options.environment["PLANTED"] = "acegikmoqsuwy";
  options.onRecord = [&](trace::RawRecord&& record) {
    trace::Bytes bytes;
    trace::Encoder(bytes).put(record);
    encoded.append(bytes.begin(), bytes.end());
  };
  return Recording(options);
}

TEST(Privacy, NothingDerivesFromACopyThatRanOverTheEnvironment) {
  std::string encoded;
  const Recording run = recordWithSecret("copyOverEnvironment", encoded);
  EXPECT_THAT(run.callsNamed("copy"), SizeIs(3));
  EXPECT_THAT(run.remarks, ElementsAre(HasSubstr("environment")));
  for (const char* leak : {"acegik", "PLANTED", "bdfhjl"}) EXPECT_EQ(encoded.find(leak), std::string::npos) << leak;
}

TEST(Privacy, AValueThatTheProgramCopiedIsCutOut) {
  std::string encoded;
  const Recording run = recordWithSecret("copyOfEnvironmentValue", encoded);
  EXPECT_EQ(encoded.find("cegikm"), std::string::npos);
  const trace::Call copy = run.callsNamed("copy").at(0);
  EXPECT_TRUE(run.intAt(run.shown("text"), copy, Phase::Before));
  EXPECT_FALSE(run.intAt(run.shown("text") + 8, copy, Phase::Before));
}

}  // namespace
}  // namespace memlane::record
