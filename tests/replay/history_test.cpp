#include <gmock/gmock.h>

#include <random>

#include "tests/support/trace_script.h"

namespace memlane::replay {
namespace {

using memlane::testing::TraceScript;
using ::testing::Each;
using ::testing::ElementsAre;

constexpr Address kDevice = 0x7000'0000'0000;
constexpr Address kHost = 0x1000'0000;

TEST(History, ABlockMayTakeThePlaceOfOneThatAnotherThreadFreesMeanwhile) {
  TraceScript script;
  script.allocate({kDevice, 64});
  script.add(trace::Call{.id = 2, .name = "cudaMalloc", .stack = 1, .action = trace::Allocate{.width = 256}});
  script.add(
      trace::Call{.id = 3, .name = "cudaFree", .stack = 1, .thread = 1, .action = trace::Free{.address = kDevice}});
  script.add(trace::Result{.call = 2, .address = kDevice});
  script.add(trace::Result{.call = 3});
  const History history = script.finish();
  EXPECT_EQ(history.allocationAt(kDevice, before(2))->range.size, 64U);
  const Allocation* block = history.allocationAt(kDevice, after(2));
  ASSERT_NE(block, nullptr);
  EXPECT_EQ(block->range.size, 256U);
  EXPECT_EQ(block->freed, kNoStep);
}

TEST(History, FindsTheBlockAtAnAddressAtAnyStep) {
  std::mt19937 random(3);
  TraceScript script;
  constexpr std::uint64_t kSlot = 4096;
  std::vector<std::vector<std::uint64_t>> sizesAfter;
  std::vector<std::uint64_t> sizes(8);
  for (int step = 0; step < 400; ++step) {
    const std::size_t slot = random() % sizes.size();
    if (sizes[slot] == 0) {
      sizes[slot] = 1 + (random() % kSlot);
      script.allocate({kDevice + (slot * kSlot), sizes[slot]});
    } else {
      script.call("cudaFree", trace::Free{.address = kDevice + (slot * kSlot)});
      sizes[slot] = 0;
    }
    sizesAfter.push_back(sizes);
  }
  const History history = script.finish();
  for (int probe = 0; probe < 5000; ++probe) {
    const auto step = static_cast<StepIndex>(random() % sizesAfter.size());
    const std::uint64_t offset = random() % (kSlot * sizes.size());
    const std::uint64_t size = sizesAfter[step][offset / kSlot];
    const Allocation* block = history.allocationAt(kDevice + offset, after(step));
    ASSERT_EQ(block != nullptr ? block->range.size : 0, offset % kSlot < size ? size : 0);
  }
}

TEST(History, AgreesWithRealMemoryOnStridedMemsets) {
  std::mt19937 random(5);
  TraceScript script;
  Contents memory{trace::Bytes(512), std::vector(512, ByteState::NeverWritten)};
  script.allocate({kDevice, memory.bytes.size()});
  std::vector<Contents> expected{memory};
  for (int value = 1; value < 40; ++value) {
    const std::uint64_t width = 1 + (random() % 12);
    const Region region{kDevice + (random() % 300), width, 1 + (random() % 4), 1, width + (random() % 30)};
    script.call("cudaMemset2D", trace::Fill{region, value, 2});
    for (std::uint64_t ordinal = 0; ordinal < region.byteCount(); ++ordinal) {
      memory.bytes[region.addressOfOrdinal(ordinal) - kDevice] = value;
      memory.states[region.addressOfOrdinal(ordinal) - kDevice] = ByteState::Known;
    }
    expected.push_back(memory);
  }
  const History history = script.finish();
  for (StepIndex step = 0; step < history.stepCount(); ++step) {
    const Contents contents = history.read({kDevice, memory.bytes.size()}, after(step));
    ASSERT_EQ(contents.bytes, expected[step].bytes) << step;
    ASSERT_EQ(contents.states, expected[step].states) << step;
  }
}

TEST(History, HostBytesHoldOnlyForTheStepThatSawThem) {
  TraceScript script;
  script.call("cudaDeviceSynchronize", trace::Order{});
  script.see<std::uint64_t>(Phase::Before, kHost, {42});
  script.call("cudaDeviceSynchronize", trace::Order{});
  const History history = script.finish();
  EXPECT_EQ(history.word(kHost, after(0)), 42U);
  EXPECT_EQ(history.word(kHost, before(1)), std::nullopt);
  EXPECT_FALSE(history.step(1).captured);
}

TEST(History, KnowsNothingOfDeviceBytesAfterAKernelThatItCouldNotSeeInto) {
  TraceScript script;
  script.allocate({kDevice, 16});
  script.call("cudaMemcpy", trace::Copy{{kDevice, 8}, {kHost, 8}});
  script.see<std::uint64_t>(Phase::Before, kHost, {7});
  script.call("cudaLaunchKernel", trace::Launch{});
  const History history = script.finish();
  EXPECT_EQ(history.word(kDevice, before(2)), 7U);
  EXPECT_THAT(history.neverWritten({kDevice, 16}, before(2)), ElementsAre(Range{kDevice + 8, 8}));
  EXPECT_THAT(history.read({kDevice, 16}, after(2)).states, Each(ByteState::NotRecorded));
}

TEST(History, ARefusedCopyWritesNothingAndANewBlockStartsAfresh) {
  TraceScript script;
  script.allocate({kDevice, 8});
  script.call("cudaMemcpy", trace::Copy{{kDevice, 9}, {kHost, 9}}, {.status = 1});
  script.call("cudaMemset", trace::Fill{{kDevice, 8}});
  script.call("cudaFree", trace::Free{.address = kDevice});
  script.allocate({kDevice, 8});
  const History history = script.finish();
  EXPECT_TRUE(history.writesTo({kDevice, 8}, after(1)).empty());
  EXPECT_EQ(history.writesTo({kDevice, 8}, after(2)).size(), 1U);
  EXPECT_EQ(history.freedAllocationAt(kDevice, after(3))->freed, 3U);
  EXPECT_THAT(history.read({kDevice, 8}, after(4)).states, Each(ByteState::NeverWritten));
}

TEST(History, ALateRecordChangesOnlyItsOwnPassOfALoop) {
  TraceScript script;
  for (int pass = 0; pass < 300; ++pass) script.call("cudaLaunchKernel", trace::Launch{});
  script.add(trace::KernelFault{.call = 100});
  const History history = script.finish();
  for (StepIndex step = 0; step < 300; ++step) EXPECT_EQ(history.step(step).faults.size(), step == 99 ? 1U : 0U);
  EXPECT_EQ(history.stepOf(100), 99U);
}

TEST(History, AWaitShowsWhatDeferredWorkWroteOrElseNothing) {
  TraceScript script;
  script.call("cudaMallocHost", trace::Allocate{.kind = MemoryKind::Pinned, .width = 16}, {.address = kHost});
  const auto copy =
      script.call("cudaMemcpyAsync", trace::Copy{.destination = {kHost, 16}, .source = {kDevice, 16}, .async = true});
  script.call("cudaDeviceSynchronize", trace::Order{});
  script.see<std::uint64_t>(Phase::Before, kHost, {0, 0});
  script.see<std::uint64_t>(Phase::After, kHost, {7}, copy);
  const History history = script.finish();
  EXPECT_EQ(history.word(kHost, before(2)), 0U);
  EXPECT_EQ(history.word(kHost, after(2)), 7U);
  EXPECT_EQ(history.word(kHost + 8, after(2)), std::nullopt);
}

TEST(History, HidesHeapCallsThatTheUserDidNotMakeButKeepsTheirBlocks) {
  TraceScript script;
  script.call("malloc", trace::Allocate{.kind = MemoryKind::Heap, .width = 32}, {.address = kHost});
  script.allocate({kDevice, 8});
  const History history = script.finish();
  EXPECT_EQ(history.stepCount(), 1U);
  EXPECT_EQ(history.allocationAt(kHost + 31, before(0))->allocated, kNoStep);
}

}  // namespace
}  // namespace memlane::replay
