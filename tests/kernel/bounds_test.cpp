#include <random>

#include "tests/kernel/checked_kernels.h"

namespace memlane::testing {
namespace {

using ::testing::HasSubstr;

class Bounds : public CheckedKernels {};

TEST_P(Bounds, ThreadsPastTheEndAreOneFaultAndTheirStoresLand) {
  const Address values = zeros(100);
  const Result result = run("storeAt", 2, 64, {values, 0});
  const trace::KernelFault fault = onlyFault(result, Kind::OutOfBounds);
  EXPECT_EQ(fault.count, 28U);
  EXPECT_EQ(fault.thread.block.x, 1U);
  EXPECT_EQ(fault.thread.thread.x, 36U);
  EXPECT_EQ(fault.access, trace::Access::Write);
  EXPECT_EQ(fault.range, (layout::Range{values + 400, 4}));
  EXPECT_EQ(fault.block, (layout::Range{values, 400}));
  EXPECT_EQ(fault.pointer, values);
  EXPECT_EQ(userLine(result.faults[0].chain), lineMarked("storeAt"));
  EXPECT_EQ(*memory.landing(values + 400), 7);
}

TEST_P(Bounds, CountsExactlyTheAccessesOutside) {
  std::mt19937 random(1);
  zeros(1000);  // stray stores land here, and in the block after
  const Address values = zeros(200);
  zeros(1000);
  for (int round = 0; round < 50; ++round) {
    const int offset = static_cast<int>(random() % 300) - 50;
    const unsigned threads = 1 + random() % 100;
    int outside = 0;
    for (int index = offset; index < offset + 2 * static_cast<int>(threads); ++index) {
      outside += index < 0 || index >= 200 ? 1 : 0;
    }
    const Result result = run("storeAt", 2, threads, {values, static_cast<std::uint64_t>(offset)});
    EXPECT_EQ(result.faults.empty() ? 0 : result.faults[0].fault.count, outside) << offset << " " << threads;
  }
}

TEST_P(Bounds, AnIndexThatLandsInTheNextBlockIsCaught) {
  const Address values = zeros();
  const Address next = zeros();
  ASSERT_EQ(next, values + 512);
  EXPECT_EQ(onlyFault(run("storeAt", 1, 1, {values, 130}), Kind::OutOfBounds).block.address, values);
  EXPECT_EQ(download<int>(next, 3)[2], 7);
  EXPECT_EQ(onlyFault(run("walk", 1, 1, {values, 133}), Kind::OutOfBounds).count, 5U);
  EXPECT_EQ(onlyFault(run("offsetInBytes", 1, 1, {600, values}), Kind::OutOfBounds).block.address, values);
  EXPECT_EQ(onlyFault(run("throughTable", 1, 1, {upload(std::vector{values}), 128}), Kind::OutOfBounds).pointer,
            values);

  const Result result = run("addThroughAccessor", 1, 32, {values, 1});
  EXPECT_EQ(onlyFault(result, Kind::OutOfBounds).access, trace::Access::ReadWrite);
  EXPECT_EQ(userLine(result.faults[0].chain), lineMarked("addThroughAccessor"));
}

TEST_P(Bounds, AnIndexThatLandsInThePreviousBlockIsCaught) {
  const Address out = zeros();
  const Address in = zeros();
  EXPECT_EQ(onlyFault(run("leftNeighbours", 1, 64, {in, out}), Kind::OutOfBounds).range.address, in - 4);
}

TEST_P(Bounds, PointersThatOnlyLookWrongAreLeftAlone) { expectOddPointersToPass(*this); }

TEST_P(Bounds, EachVariableHasItsOwn) {
  const Address out = zeros();
  const auto index = [&](std::uint64_t constant, std::uint64_t global, std::uint64_t shared, std::uint64_t dynamic) {
    return run("indexVariables", 1, 1, {out, constant, global, shared, dynamic}, {.dynamicSharedBytes = 8});
  };
  expectSilent(index(3, 7, 5, 1));
  EXPECT_EQ(onlyFault(index(4, 0, 0, 0), Kind::OutOfBounds).memory, trace::MemoryKind::Constant);
  EXPECT_EQ(onlyFault(index(0, 128, 0, 0), Kind::OutOfBounds).variable, "counters");
  EXPECT_THAT(onlyFault(index(0, 0, 6, 0), Kind::OutOfBounds).variable, HasSubstr("first"));
  EXPECT_TRUE(onlyFault(index(0, 0, 0, 2), Kind::OutOfBounds).dynamicShared);
  onlyFault(index(0, 0, 5000, 0), Kind::OutOfBounds, Error::IllegalAddress);
}

TEST_P(Bounds, LocalArraysAreKnownFromDebugInformation) {
  expectSilent(run("indexLocalArray", 1, 32, {zeros(), 2}));
  if (GetParam() != "debug") return;
  const trace::KernelFault fault = onlyFault(run("indexLocalArray", 1, 32, {zeros(), 3}), Kind::OutOfBounds);
  EXPECT_EQ(fault.variable, "digits");
  EXPECT_EQ(fault.block.size, 12U);
}

TEST_P(Bounds, PaddingIsReportedUnlessTheWholeBlockIsTreatedAsBytes) {
  const Address rows = allocate(3 * 512, {.width = 180, .pitch = 512});
  expectSilent(run("fillRows", 3, 45, {rows, 512}));
  EXPECT_EQ(onlyFault(run("fillRows", 3, 47, {rows, 512}), Kind::Padding).count, 6U);
  onlyFault(run("fillRows", 3, 45, {rows, 180}), Kind::Padding);
  expectSilent(run("fillRows", 3, 128, {rows, 512}));
}

TEST_P(Bounds, AMisalignedAccessEndsTheKernel) {
  const Address values = zeros();
  onlyFault(run("storeAt", 1, 1, {values + 2, 0}), Kind::Misaligned, Error::MisalignedAddress);
  for (const char* kernel : {"loadPair", "storePair"}) {
    expectSilent(run(kernel, 1, 1, {values + 8, values}));
    EXPECT_EQ(onlyFault(run(kernel, 1, 1, {values + 4, values}), Kind::Misaligned, Error::MisalignedAddress).range.size,
              8U);
  }
}

TEST_P(Bounds, PointersToNoLiveBlockAreToldApart) {
  int onHost = 0;
  const auto host = reinterpret_cast<Address>(&onHost);
  const Address kept = zeros();
  const Address freed = zeros();
  memory.release(*memory.find(freed));
  EXPECT_EQ(onlyFault(run("storeAt", 1, 1, {0, 3}), Kind::NoBlock, Error::IllegalAddress).range.address, 12U);
  EXPECT_EQ(onlyFault(run("storeAt", 1, 1, {host, 0}), Kind::NoBlock, Error::IllegalAddress).pointer, host);
  EXPECT_EQ(onHost, 0);
  EXPECT_EQ(onlyFault(run("storeAt", 1, 1, {freed, 0}), Kind::Freed).block.address, freed);
  onlyFault(run("storeAt", 1, 1, {kept, 1U << 28U}), Kind::OutOfBounds, Error::IllegalAddress);

  memory.registerHost({host, sizeof onHost});
  expectSilent(run("storeAt", 1, 1, {host, 0}));
  EXPECT_EQ(onHost, 7);
}

TEST_P(Bounds, TheDeviceHeapIsCheckedToo) {
  expectSilent(run("useHeap", 2, 64, {2, 0}));
  EXPECT_EQ(onlyFault(run("useHeap", 1, 1, {3, 0}), Kind::OutOfBounds).block.size, 12U);
  onlyFault(run("useHeap", 1, 1, {0, 1}), Kind::Freed);
  onlyFault(run("useHeap", 1, 1, {0, 2}), Kind::Freed, Error::LaunchFailure);
}

INSTANTIATE_TEST_SUITE_P(Builds, Bounds, kBothBuilds, nameOfBuild);

}  // namespace
}  // namespace memlane::testing
