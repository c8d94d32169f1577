#include "tests/gpu_checks/twins.h"

#include <random>

#include "tests/kernel/checked_kernels.h"

namespace memlane::testing {
namespace {

using layout::Range;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

void expectOnlyRaces(const gpu_checks::Findings& findings) {
  EXPECT_FALSE(findings.faults.empty());
  for (const trace::RawKernelFault& raw : findings.faults) EXPECT_EQ(raw.fault.kind, Twins::Kind::SharedRace);
}

TEST_F(Twins, ThreadsPastTheEndAreOneFaultWithItsFirstThreadAndLine) {
  const Address values = zeros(100);
  const Findings findings = run("storeAt", 2, 64, {values, 0});
  const trace::KernelFault fault = onlyFault(findings, Kind::OutOfBounds);
  EXPECT_EQ(fault.count, 28U);
  EXPECT_EQ(fault.thread.block.x, 1U);
  EXPECT_EQ(fault.thread.thread.x, 36U);
  EXPECT_EQ(fault.range, (Range{values + 400, 4}));
  EXPECT_EQ(fault.block, (Range{values, 400}));
  EXPECT_EQ(CheckedKernels::userLine(findings.faults[0].chain), CheckedKernels::lineMarked("storeAt"));
  EXPECT_THAT(findings.effects->written, ElementsAre(Range{values, 400}));
  EXPECT_THAT(findings.effects->read, IsEmpty());
  EXPECT_TRUE(checker.hasRun());
}

TEST_F(Twins, FindsWhatTheEmulatorFinds) {
  std::mt19937 random(1);
  zeros(1024);
  const Address values = zeros(200);
  zeros(1000);
  for (int round = 0; round < 30; ++round) {
    const std::vector<std::uint64_t> arguments{values, random() % 300 - 50};
    const unsigned threads = 1 + random() % 100;
    const emulator::LaunchResult expected = device.run("storeAt", 2, threads, arguments);
    const Findings findings = run("storeAt", 2, threads, arguments);
    const auto countOf = [](const auto& faults) { return faults.empty() ? 0 : faults[0].fault.count; };
    EXPECT_EQ(countOf(findings.faults), countOf(expected.faults)) << arguments[1] << " " << threads;
    EXPECT_EQ(findings.effects->written, expected.effects.written);
  }
}

TEST_F(Twins, AnIndexThatLandsInANeighbourIsCaught) {
  const Address values = zeros();
  const Address next = zeros();
  EXPECT_EQ(onlyFault(run("storeAt", 1, 1, {values, 130}), Kind::OutOfBounds).block.address, values);
  EXPECT_EQ(device.download<int>(next, 3)[2], 7);
  EXPECT_EQ(onlyFault(run("walk", 1, 1, {values, 133}), Kind::OutOfBounds).count, 5U);
  EXPECT_EQ(onlyFault(run("offsetInBytes", 1, 1, {600, values}), Kind::OutOfBounds).block.address, values);
  EXPECT_EQ(onlyFault(run("throughTable", 1, 1, {upload(std::vector{values}), 128}), Kind::OutOfBounds).pointer,
            values);
  EXPECT_EQ(onlyFault(run("addThroughAccessor", 1, 32, {values, 1}), Kind::OutOfBounds).access,
            trace::Access::ReadWrite);
  EXPECT_EQ(onlyFault(run("leftNeighbours", 1, 64, {next, values}), Kind::OutOfBounds).range.address, next - 4);
}

TEST_F(Twins, PointersThatOnlyLookWrongAreLeftAlone) {
  expectOddPointersToPass(*this);
  expectSilent(run("storeAt", 1, 32, {device.allocate(512), 0}));  // memory that the host knows nothing of
  expectSilent(run("useHeap", 2, 64, {2, 0}));
}

TEST_F(Twins, EachVariableHasItsOwnBounds) {
  const Range counters = device.module.variable("counters")->range;
  blocks.add({{counters.address, counters.size}, trace::MemoryKind::Symbol, "counters"}, false);
  const Address out = zeros();
  const auto index = [&](std::uint64_t constant, std::uint64_t global, std::uint64_t shared, std::uint64_t dynamic) {
    return run("indexVariables", 1, 1, {out, constant, global, shared, dynamic}, 8);
  };
  expectSilent(index(3, 7, 5, 1));
  EXPECT_EQ(onlyFault(index(4, 0, 0, 0), Kind::OutOfBounds).variable, "weights");
  EXPECT_EQ(onlyFault(index(0, 8, 0, 0), Kind::OutOfBounds).variable, "counters");
  EXPECT_THAT(onlyFault(index(0, 0, 6, 0), Kind::OutOfBounds).variable, HasSubstr("first"));
  for (std::uint64_t past = 2; past < 24; ++past) {  // these would land on the checks' own memory
    const trace::KernelFault fault = onlyFault(index(0, 0, 0, past), Kind::OutOfBounds);
    EXPECT_TRUE(fault.dynamicShared);
    EXPECT_EQ(fault.range.address - fault.block.address, 4 * past);
  }
}

TEST_F(Twins, PaddingIsReportedUnlessTheWholeBlockIsTreatedAsBytes) {
  const Address rows = allocate(3 * 512, {.width = 180, .pitch = 512});
  expectSilent(run("fillRows", 3, 45, {rows, 512}));
  EXPECT_EQ(onlyFault(run("fillRows", 3, 47, {rows, 512}), Kind::Padding).count, 6U);
  expectSilent(run("fillRows", 3, 128, {rows, 512}));
}

TEST_F(Twins, FaultsThatEndAKernelAreKept) {
  const Address values = zeros();
  const Address freed = zeros();
  blocks.free(freed, blocks.identityAt(freed));
  int onHost = 0;
  EXPECT_EQ(onlyFault(run("loadPair", 1, 1, {values + 4, values}), Kind::Misaligned).range.size, 8U);
  EXPECT_EQ(onlyFault(run("storeAt", 1, 1, {0, 3}), Kind::NoBlock).range.address, 12U);
  EXPECT_EQ(onlyFault(run("storeAt", 1, 1, {record::addressOf(&onHost), 0}), Kind::NoBlock).pointer,
            record::addressOf(&onHost));
  EXPECT_EQ(onlyFault(run("storeAt", 1, 1, {freed, 0}), Kind::Freed).block.address, freed);
  EXPECT_FALSE(run("storeAt", 1, 1, {values, 1U << 28U}).effects);
}

TEST_F(Twins, AFailedAssertionIsQuoted) {
  expectSilent(run("insist", 2, 32, {64}));
  const trace::KernelFault fault = onlyFault(run("insist", 2, 32, {40}), Kind::Assertion);
  EXPECT_EQ(fault.variable, "globalId() < limit");
  EXPECT_EQ(fault.thread.thread.x, 8U);
  onlyFault(run("trapAlways", 1, 1, {}), Kind::Trap);
}

TEST_F(Twins, AUsedValueThatWasNeverWrittenNamesItsLoad) {
  const Address in = partly(40);
  const Address out = allocate(256);
  const trace::KernelFault fault = onlyFault(run("doubleValues", 2, 32, {in, out}), Kind::Unwritten);
  EXPECT_EQ(fault.count, 24U);
  EXPECT_EQ(fault.range, (Range{in + 160, 4}));
  EXPECT_THAT(unwritten({out, 256}), IsEmpty()) << "one mistake must not be found twice";
  EXPECT_EQ(onlyFault(run("branchOn", 1, 64, {partly(63), zeros()}), Kind::Unwritten).thread.thread.x, 63U);
  EXPECT_EQ(run("sumTwo", 1, 64, {partly(0), partly(0), zeros()}).faults.size(), 2U);
  EXPECT_EQ(onlyFault(run("swapBuffers", 1, 64, {partly(60), zeros(), 1}), Kind::Unwritten).count, 4U);
  const Address total = allocate(4);
  onlyFault(run("count", 2, 64, {total}), Kind::Unwritten);
  expectSilent(run("count", 1, 1, {total}));
}

TEST_F(Twins, WhatIsCopiedThrownAwayOrOverwrittenIsNoUse) {
  const Address out = allocate(256);
  expectSilent(run("copyAbout", 1, 64, {partly(60), out}));
  EXPECT_THAT(unwritten({out, 256}), ElementsAre(Range{out, 16}));
  expectSilent(run("discard", 1, 64, {partly(40), zeros(), 40}));
  onlyFault(run("discard", 1, 64, {partly(40), zeros(), 41}), Kind::Unwritten);
  expectSilent(run("setBitFields", 1, 64, {partly(0)}));
}

TEST_F(Twins, SharedMemoryIsFollowedAcrossBarriers) {
  expectSilent(run("reduceFirst", 2, 64, {zeros(), zeros(), 64}));
  EXPECT_EQ(onlyFault(run("reduceFirst", 2, 64, {zeros(), zeros(), 50}), Kind::Unwritten).memory,
            trace::MemoryKind::Shared);
  const Address in = partly(60);
  EXPECT_EQ(onlyFault(run("reduceFirst", 1, 64, {in, zeros(), 64}), Kind::Unwritten).block.address, in);
}

TEST_F(Twins, TheHostsWritesAndTheKernelsAddUp) {
  std::mt19937 random(2);
  constexpr std::uint64_t kSize = 3000;
  for (int round = 0; round < 20; ++round) {
    const Address block = allocate(kSize);
    for (int step = 0; step < 6; ++step) {
      const std::uint64_t width = 1 + random() % 70;
      const layout::Region rows{block + random() % 1000, width, 1 + random() % 4, 1, width + random() % 3 * 45};
      for (std::uint64_t row = 0; row < rows.rowCount(); ++row) device.memory.fill(rows.row(row), 1);
      blocks.written(rows);
      if (random() % 3 == 0)
        expectSilent(run("storeEvery", 1, 1 + random() % 60, {block + random() % 1000, 1 + random() % 3}));
    }
    EXPECT_EQ(unwritten({block + 7, kSize - 7}), device.memory.unwritten({block + 7, kSize - 7}));
  }
}

TEST_F(Twins, NothingIsUnwrittenAfterWorkThatWasNotSeen) {
  const Address in = partly(0);
  blocks.stopFollowingAll();
  expectSilent(run("doubleValues", 2, 32, {in, zeros()}));
  EXPECT_THAT(unwritten({in, 256}), IsEmpty());
}

TEST_F(Twins, ABlockWithNoRoomForItsBitsIsOnlyCheckedForBounds) {
  gpu.room = 2 * record::kMiB;
  const Address in = allocate(32 * record::kMiB);
  const Findings findings = run("doubleValues", 2, 32, {in, zeros()});
  expectSilent(findings);
  EXPECT_FALSE(findings.effects->exact);
  onlyFault(run("storeAt", 1, 1, {in, static_cast<std::uint64_t>(8 * record::kMiB)}), Kind::OutOfBounds);
}

TEST_F(Twins, AMissingBarrierNamesBothAccesses) {
  std::vector<int> values(64);
  std::iota(values.begin(), values.end(), 1);
  expectSilent(run("reverse", 1, 64, {upload(values), 1}));
  const Findings findings = run("reverse", 1, 64, {upload(values), 0});
  expectOnlyRaces(findings);
  const trace::RawKernelFault& race = findings.faults.at(0);
  EXPECT_EQ(CheckedKernels::userLine(race.chain), CheckedKernels::lineMarked("reverse writes"));
  EXPECT_EQ(CheckedKernels::userLine(race.otherChain), CheckedKernels::lineMarked("reverse reads"));
  EXPECT_EQ(race.fault.thread.thread.x, 32U);
  EXPECT_EQ(race.fault.otherThread.thread.x, 31U);
}

TEST_F(Twins, RacesNeedAChangeAndNoBarrier) {
  expectSilent(run("reuseTile", 3, 64, {zeros(), 1}));
  expectOnlyRaces(run("reuseTile", 3, 64, {zeros(), 2}));
  expectSilent(run("publish", 1, 128, {zeros(), 0}));
  expectSilent(run("loadHaloTwice", 1, 64, {upload(std::vector<int>(66, 5)), zeros()}));
  expectOnlyRaces(run("publish", 1, 128, {zeros(), 1}));
  expectOnlyRaces(run("publish", 1, 2, {zeros(), 1}));
  expectSilent(run("countWithoutAtomics", 1, 32, {zeros(), 32}));
  expectOnlyRaces(run("countWithoutAtomics", 1, 32, {zeros(), 30}));
  expectOnlyRaces(run("readTotalEarly", 1, 64, {zeros()}));
}

TEST_F(Twins, BytesOfOneWordAndVolatileWarpCodeAreSilentAndRight) {
  const Address out = zeros();
  expectSilent(run("neighbouringBytes", 1, 64, {out}));
  EXPECT_THAT(device.download<int>(out + 8, 3), ElementsAre(61, 60, 59));
  expectSilent(run("reduceInWarp", 1, 64, {upload(std::vector<int>(64, 3)), out}));
  EXPECT_EQ(device.download<int>(out, 1)[0], 192);
}

TEST_F(Twins, ALongKernelCallsItsChecksAndFindsTheSame) {
  ASSERT_GT(describe("unrolled").sites.size(), 96U);
  const Address out = zeros();
  expectSilent(run("unrolled", 1, 64, {zeros(), out, 5}));
  EXPECT_EQ(device.download<int>(out, 1)[0], 36 * 63);
  onlyFault(run("unrolled", 1, 64, {zeros(100), out, 100}), Kind::OutOfBounds);
  onlyFault(run("unrolled", 1, 64, {partly(30), out, 40}), Kind::Unwritten);
}

TEST_F(Twins, KernelsWhoseStackIsUnboundedSayWhyTheyHaveNone) {
  EXPECT_THAT(describe("usePadded").refusal, HasSubstr("recursive"));
  EXPECT_THAT(describe("callPointer").refusal, HasSubstr("pointer"));
  EXPECT_EQ(device.module.kernel("callPointer" + std::string(gpu_checks::kTwinSuffix)), nullptr);
}

}  // namespace
}  // namespace memlane::testing
