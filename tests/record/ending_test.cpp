#include <csignal>

#include "tests/record/recording.h"

namespace memlane::record {
namespace {

using namespace testing;
using trace::Crash;

struct Fatal {
  const char* scenario;
  int signal;
  bool exhaustsStack = false;
};

class FatalSignal : public TestWithParam<Fatal> {};

TEST_P(FatalSignal, IsTheLastStepAndEndsTheProgram) {
  const Recording run(GetParam().scenario);
  EXPECT_EQ(run.result.signal, GetParam().signal);
  const auto crashes = run.actions<Crash>();
  ASSERT_THAT(crashes, SizeIs(1));
  EXPECT_EQ(crashes[0].signal, GetParam().signal);
  EXPECT_EQ(crashes[0].exhaustedStack > 0, GetParam().exhaustsStack);
  EXPECT_EQ(run.calls.back().name, "crash");
  EXPECT_THAT(run.frames(run.calls.back()), SizeIs(AllOf(Ge(2), Le(96))));
  EXPECT_TRUE(run.bytes.contains(run.calls.back().id));
}

INSTANTIATE_TEST_SUITE_P(
    Crash, FatalSignal,
    Values(Fatal{"readDevice", SIGSEGV}, Fatal{"followDouble", SIGSEGV}, Fatal{"callNull", SIGSEGV},
           Fatal{"aborts", SIGABRT}, Fatal{"divideByZero", SIGFPE}, Fatal{"endlessRecursion", SIGSEGV, true},
           Fatal{"endlessRecursionInThread", SIGSEGV, true}, Fatal{"endlessRecursionThroughRecorder", SIGSEGV, true},
           Fatal{"hugeFrame", SIGSEGV, true}, Fatal{"smashedStack", SIGSEGV}, Fatal{"wreckedHeap", SIGABRT},
           Fatal{"faultInsideCall", SIGSEGV}, Fatal{"freeDevicePointer", SIGSEGV}, Fatal{"freeTwice", SIGABRT},
           Fatal{"handlerRaisesAgain", SIGSEGV}),
    [](const auto& each) { return each.param.scenario; });

TEST(Crash, GivesTheAddressOrElseTheRegisters) {
  const Recording read("readDevice");
  EXPECT_THAT(read.actions<Crash>(), ElementsAre(Field(&Crash::address, read.shown("block") + 4)));
  EXPECT_THAT(
      Recording("followDouble").actions<Crash>(),
      ElementsAre(AllOf(Field(&Crash::addressKnown, false), Field(&Crash::registers, Contains(0x3fe0000000000000)))));
}

TEST(Crash, AFrameKeepsItsBaseWhenItsReturnAddressIsSmashed) {
  const Recording run("smashedStack");
  EXPECT_EQ(run.frames(run.callsNamed("call").at(0)).back().base, run.shown("base"));
  EXPECT_EQ(run.frames(run.calls.back()).back().base, run.shown("base"));
}

TEST(Crash, TheFatalCallIsRecordedWithoutAResult) {
  for (const auto& [scenario, name] : std::map<std::string, std::string>{
           {"faultInsideCall", "copy"}, {"freeDevicePointer", "delete[]"}, {"freeTwice", "free"}}) {
    const Recording run(scenario);
    const trace::Call& fatal = run.calls.at(run.calls.size() - 2);
    EXPECT_EQ(fatal.name, name);
    EXPECT_FALSE(run.returned(fatal)) << scenario;
  }
}

TEST(Crash, TheProgramsOwnHandlerDecidesWhetherItIsOne) {
  const Recording exits("handlerExits");
  EXPECT_EQ(exits.result.exit, 42);
  EXPECT_THAT(exits.actions<Crash>(), ElementsAre(Field(&Crash::access, trace::Access::Write)));
  EXPECT_THAT(Recording("handlerRaisesAgain").actions<Crash>(), ElementsAre(Field(&Crash::addressKnown, true)));
  const Recording recovers("handlerRecovers");
  EXPECT_EQ(recovers.result.exit, 0);
  EXPECT_THAT(recovers.actions<Crash>(), IsEmpty());
}

TEST(Crash, TheRecorderCausesNoneWhereSignalsAreBlocked) {
  EXPECT_EQ(Recording("badCallWithSignalsBlocked").result.exit, 0);
}

TEST(Ending, AThreadMayExit) {
  const Recording run("exitFromThread");
  EXPECT_EQ(run.result.exit, 5);
  EXPECT_THAT(run.callsNamed("call"), ElementsAre(Field(&trace::Call::thread, 0), Field(&trace::Call::thread, 1)));
}

TEST(Ending, AKillAtAnyMomentLeavesWholeRecords) {
  for (int microseconds = 0; microseconds < 2000; microseconds += 10) {
    auto options = Recording::optionsFor("killedAfterDelay");
    options.environment["DELAY"] = std::to_string(microseconds);
    const Recording run(options);
    ASSERT_EQ(run.result.signal, SIGKILL);
    ASSERT_THAT(run.remarks, IsEmpty());
    ASSERT_THAT(run.calls.size() - run.results.size(), Le(2)) << "only each thread's last call may lack its result";
  }
}

TEST(Ending, AKillLosesNothing) {
  const Recording run("killed");
  EXPECT_EQ(run.result.signal, SIGKILL);
  EXPECT_THAT(run.callsNamed("call"), SizeIs(1000));
  EXPECT_EQ(run.calls.back().name, "last");
}

}  // namespace
}  // namespace memlane::record
