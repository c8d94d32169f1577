#include "tests/kernel/checked_kernels.h"

namespace memlane::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

class Unwritten : public CheckedKernels {
 public:
  /// Of 64 ints, only the first `count` are written.
  Address partly(std::uint64_t count) {
    const Address address = allocate(256);
    memory.fill({address, 4 * count}, 1);
    return address;
  }
};

TEST_P(Unwritten, AComputedResultNamesTheLoad) {
  const Address in = partly(40);
  const Address out = allocate(256);
  const Result result = run("doubleValues", 2, 32, {in, out});
  const trace::KernelFault fault = onlyFault(result, Kind::Unwritten);
  EXPECT_EQ(fault.count, 24U);
  EXPECT_EQ(fault.range, (layout::Range{in + 160, 4}));
  EXPECT_EQ(userLine(result.faults[0].chain), lineMarked("doubleValues"));
  EXPECT_THAT(memory.unwritten({out, 256}), IsEmpty()) << "one mistake must not be found twice";
}

TEST_P(Unwritten, BranchesAndAtomicsAreUses) {
  EXPECT_EQ(onlyFault(run("branchOn", 1, 64, {partly(63), zeros()}), Kind::Unwritten).thread.thread.x, 63U);
  const Address total = allocate(4);
  EXPECT_EQ(onlyFault(run("count", 50, 64, {total}), Kind::Unwritten).count, 3200U);
  expectSilent(run("count", 1, 1, {total}));
}

TEST_P(Unwritten, TwoBlocksInOneSumAreTwoFaults) {
  EXPECT_EQ(run("sumTwo", 1, 64, {partly(0), partly(0), zeros()}).faults.size(), 2U);
}

TEST_P(Unwritten, ACopyIsSilentAndCarriesTheStateAlong) {
  const Address out = zeros(64);
  expectSilent(run("copyAbout", 1, 64, {partly(60), out}));
  EXPECT_THAT(memory.unwritten({out, 256}), ElementsAre(layout::Range{out, 16}));
}

TEST_P(Unwritten, PaddingOfStructsMayBeCopied) {
  const Address items = allocate(32 * 16);
  expectSilent(run("fillPadded", 1, 32, {items}));
  expectSilent(run("usePadded", 1, 32, {items, allocate(32 * 16), zeros()}));
  EXPECT_THAT(run("usePadded", 1, 32, {allocate(32 * 16), allocate(32 * 16), zeros()}).faults,
              ::testing::Not(IsEmpty()));
}

TEST_P(Unwritten, WhatIsThrownAwayOrOverwrittenIsNoUse) {
  expectSilent(run("discard", 1, 64, {partly(40), zeros(), 40}));
  onlyFault(run("discard", 1, 64, {partly(40), zeros(), 41}), Kind::Unwritten);
  expectSilent(run("setBitFields", 1, 64, {partly(0)}));
}

TEST_P(Unwritten, SharedMemoryIsFollowedAcrossBarriers) {
  expectSilent(run("reduceFirst", 2, 64, {zeros(), zeros(), 64}));
  const Result result = run("reduceFirst", 2, 64, {zeros(), zeros(), 50});
  EXPECT_EQ(onlyFault(result, Kind::Unwritten).memory, trace::MemoryKind::Shared);
  EXPECT_EQ(userLine(result.faults[0].chain), lineMarked("reduceFirst"));
}

INSTANTIATE_TEST_SUITE_P(Builds, Unwritten, kBothBuilds, nameOfBuild);

}  // namespace
}  // namespace memlane::testing
