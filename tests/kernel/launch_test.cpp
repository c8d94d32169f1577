#include <atomic>

#include "tests/kernel/checked_kernels.h"

namespace memlane::testing {
namespace {

using layout::Range;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Launches : public CheckedKernels {};

TEST_P(Launches, EffectsAreExactUntilThereAreTooMany) {
  const Address in = zeros();
  const Address out = allocate(1U << 20U);
  const trace::KernelEffects doubled = run("doubleValues", 3, 33, {in + 8, out}).effects;
  EXPECT_THAT(doubled.read, ElementsAre(Range{in + 8, 396}));
  EXPECT_THAT(doubled.written, ElementsAre(Range{out, 396}));

  const trace::KernelEffects few = run("storeEvery", 1, 3, {out, 5}).effects;
  EXPECT_THAT(few.written, ElementsAre(Range{out, 1}, Range{out + 5, 1}, Range{out + 10, 1}));
  EXPECT_TRUE(few.exact);

  const trace::KernelEffects many = run("storeEvery", 1000, 100, {out, 2}).effects;
  EXPECT_FALSE(many.exact);
  EXPECT_LT(many.written.size(), 20000U);
  EXPECT_EQ(many.written.back().end(), out + 199999);
}

TEST_P(Launches, PrintsInLaunchOrder) {
  EXPECT_EQ(run("print", 2, 2).output,
            "0:0  | 1.50|text|x|-1099511627776|%\n0:1  | 1.50|text|x|-1099511627776|%\n"
            "1:0  | 1.50|text|x|-1099511627776|%\n1:1  | 1.50|text|x|-1099511627776|%\n");
}

TEST_P(Launches, FindingsDoNotDependOnTheNumberOfThreads) {
  const Address values = zeros(140);
  std::atomic<int> helpers = 0;
  processor.options().aroundWorker = [&](const std::function<void()>& work) {
    ++helpers;
    work();
  };
  const auto findings = [&](unsigned threads) {
    processor.options().threads = threads;
    const Result result = run("mixedFaults", 20000, 64, {values, 15000});
    EXPECT_EQ(result.error, Error::IllegalAddress);
    std::string text = result.output;
    for (const auto& [fault, chain, otherChain] : result.faults) {
      for (const std::uint64_t number : {fault.count, fault.range.address, Address{fault.thread.block.x}}) {
        text += " " + std::to_string(number);
      }
    }
    return text;
  };
  const std::string alone = findings(1);
  EXPECT_THAT(alone, HasSubstr("14000\n15000\n "));
  for (const unsigned threads : {2, 3, 8}) EXPECT_EQ(findings(threads), alone);
  EXPECT_EQ(helpers, 1 + 2 + 7);
}

TEST_P(Launches, ABlockMayWaitForOneThatHasNotStarted) {
  processor.options().threads = 1;
  expectSilent(run("waitForLastBlock", 8, 64, {zeros()}));
}

TEST_P(Launches, AnEndlessKernelStopsAndSaysWhereItWas) {
  std::uint64_t blocks = 0;
  const Result result = run("spin", 4, 64, {zeros()},
                            {.stopRequested = [] { return true; }, .progress = [&](auto, auto all) { blocks = all; }});
  onlyFault(result, Kind::Stopped, Error::Stopped);
  EXPECT_EQ(userLine(result.faults[0].chain), lineMarked("spin"));
  EXPECT_EQ(blocks, 4U);
}

TEST_P(Launches, AFailedAssertionIsWordedAsOnAGpu) {
  expectSilent(run("insist", 2, 4, {8}));
  const Result result = run("insist", 2, 4, {7});
  EXPECT_EQ(onlyFault(result, Kind::Assertion, Error::Assert).variable, "globalId() < limit");
  EXPECT_THAT(
      result.errorOutput,
      HasSubstr(": void insist(int): block: [1,0,0], thread: [3,0,0] Assertion `globalId() < limit` failed.\n"));
}

TEST_P(Launches, TrapsWildCallsAndEndlessRecursionEndTheKernel) {
  onlyFault(run("trapAlways", 1, 1), Kind::Trap, Error::LaunchFailure);
  onlyFault(run("callPointer", 1, 1, {0x401000}), Kind::NoBlock, Error::IllegalAddress);
  expectSilent(run("recurse", 1, 1, {zeros(), 1000}));
  onlyFault(run("recurse", 1, 1, {zeros(), 1U << 30U}), Kind::StackOverflow, Error::IllegalAddress);
}

TEST_P(Launches, AllocaSurvivesCalls) {
  const Address out = zeros();
  expectSilent(run("sumOnStack", 1, 4, {out}));
  EXPECT_THAT(download<int>(out, 4), ElementsAre(0, 3, 6, 9));
}

INSTANTIATE_TEST_SUITE_P(Builds, Launches, kBothBuilds, nameOfBuild);

}  // namespace
}  // namespace memlane::testing
