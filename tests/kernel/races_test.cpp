#include "tests/kernel/checked_kernels.h"

namespace memlane::testing {
namespace {

class Races : public CheckedKernels {
 public:
  static void expectOnlyRaces(const Result& result) {
    EXPECT_FALSE(result.faults.empty());
    for (const trace::RawKernelFault& raw : result.faults) EXPECT_EQ(raw.fault.kind, Kind::SharedRace);
  }
};

TEST_P(Races, AMissingBarrierNamesBothAccesses) {
  expectSilent(run("reverse", 1, 64, {zeros(), 1}));
  const Result result = run("reverse", 1, 64, {zeros(), 0});
  expectOnlyRaces(result);
  const trace::RawKernelFault& race = result.faults.at(0);
  EXPECT_EQ(userLine(race.chain), lineMarked("reverse writes"));
  EXPECT_EQ(userLine(race.otherChain), lineMarked("reverse reads"));
  EXPECT_EQ(race.fault.thread.thread.x, 32U);
  EXPECT_EQ(race.fault.otherThread.thread.x, 31U);
  EXPECT_EQ(race.fault.otherAccess, trace::Access::Read);
}

TEST_P(Races, ATileMustNotBeRefilledWhileItIsRead) {
  expectSilent(run("reuseTile", 3, 64, {zeros(), 1}));
  expectOnlyRaces(run("reuseTile", 3, 64, {zeros(), 2}));
}

TEST_P(Races, WritesRaceOnlyIfTheirValuesDiffer) {
  expectSilent(run("publish", 1, 128, {zeros(), 0}));
  expectSilent(run("loadHaloTwice", 1, 64, {zeros(), zeros()}));
  expectOnlyRaces(run("publish", 1, 128, {zeros(), 1}));
  expectOnlyRaces(run("publish", 1, 2, {zeros(), 1}));
}

TEST_P(Races, LanesThatCountInOnePlaceLoseEachOthersWork) {
  expectSilent(run("countWithoutAtomics", 1, 32, {zeros(), 32}));
  EXPECT_EQ(onlyFault(run("countWithoutAtomics", 1, 32, {zeros(), 30}), Kind::SharedRace).count, 2U);
}

TEST_P(Races, ATotalMustNotBeReadWhileItIsAddedTo) { expectOnlyRaces(run("readTotalEarly", 1, 64, {zeros()})); }

TEST_P(Races, BytesOfOneWordAndVolatileWarpCodeAreSilent) {
  expectSilent(run("neighbouringBytes", 1, 64, {zeros()}));
  const Address out = zeros();
  expectSilent(run("reduceInWarp", 1, 64, {upload(std::vector<int>(64, 3)), out}));
  EXPECT_EQ(download<int>(out, 1)[0], 192);
}

INSTANTIATE_TEST_SUITE_P(Builds, Races, kBothBuilds, nameOfBuild);

}  // namespace
}  // namespace memlane::testing
