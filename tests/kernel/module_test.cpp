#include <gmock/gmock.h>

#include <random>

#include "tests/kernel/device.h"

namespace memlane::testing {
namespace {

using emulator::KernelError;
using ::testing::ElementsAre;

constexpr std::string_view kCaller = R"(
.extern .func (.param .b32 result) next();
.extern .global .u32 counter;
.global .u32 own = 100;
.visible .entry caller(.param .u8 small, .param .u64 out, .param .align 16 .b8 big[20]) .maxntid 8, 4, 2 {
  .reg .b32 %r<4>; .reg .b64 %rd<1>;
  .shared .b8 tile[24];
  { .param .b32 returned; call.uni (returned), next, (); ld.param.b32 %r0, [returned]; }
  st.shared.u32 [tile+20], %r0;
  ld.global.u32 %r1, [counter];
  ld.global.u32 %r2, [own];
  ld.param.u64 %rd0, [out];
  st.v4.u32 [%rd0], {%r0, %r1, %r2, 0};
})";

constexpr std::string_view kCallee = R"(
.visible .global .u32 counter = 5;
.global .u32 own = 2;
.global .attribute(.managed) .u64 pointer = generic(counter)+1;
.visible .func (.param .b32 result) next() {
  .reg .b32 step, old;
  ld.global.u32 step, [own];
  atom.add.u32 old, [counter], step;
  st.param.b32 [result], old;
  ret;
})";

TEST(Module, DescribesAKernel) {
  Device device(kCaller);
  const emulator::Kernel& kernel = *device.module.kernel("caller");
  EXPECT_EQ(kernel.parameters.at(1).offset, 8U);
  EXPECT_EQ(kernel.parameters.at(2).offset, 16U);
  EXPECT_EQ(kernel.argumentBytes, 36U);
  EXPECT_EQ(kernel.staticSharedBytes, 24U);
  EXPECT_EQ(kernel.maxThreads, 64U);
  EXPECT_EQ(device.module.kernel("own"), nullptr);
}

TEST(Module, LinksWhatIsExportedAndKeepsTheRestApart) {
  Device device(kCaller);
  const std::size_t second = device.module.add(kCallee);
  const Address out = device.allocate(16);
  device.run("caller", 1, 1, {0, out});
  EXPECT_THAT(device.download<int>(out, 3), ElementsAre(5, 7, 100));

  const Address counter = device.module.variable("counter")->range.address;
  const emulator::Block& pointer = *device.module.variable("pointer", second);
  EXPECT_EQ(pointer.kind, trace::MemoryKind::Managed);
  EXPECT_EQ(*reinterpret_cast<const Address*>(pointer.range.address), counter + 1);
  device.module.resetVariables();
  EXPECT_THAT(device.download<int>(counter, 1), ElementsAre(5));
}

TEST(Module, AMissingFunctionIsNamed) {
  Device device(kCaller);
  EXPECT_EQ(device.run("caller", 1, 1).unsupported.what,
            "The emulated device lacks a definition of the device function next; one in another file needs that "
            "source, and -rdc=true.");
}

TEST(Module, WhatIsUnsupportedMattersOnlyWhereItIsReached) {
  for (const std::string name : {"wmma.load.a.sync.m16n16k16.f16", "add.unheard.s32", "max.s16x2"}) {
    const std::string ptx = R"(.entry k(.param .u32 go) {
        .reg .b32 r; .reg .pred p;
        ld.param.u32 r, [go]; setp.ne.u32 p, r, 0;
        .loc 1 9 2
        @p )" + name + R"( r, r, r;
        nanosleep.u32 r;
      }
      .file 1 "main.cu")";
    Device device(ptx);
    EXPECT_EQ(device.run("k", 1, 1, {0}).error, KernelError::None);
    const emulator::LaunchResult result = device.run("k", 1, 1, {1});
    EXPECT_EQ(result.error, KernelError::Unsupported);
    EXPECT_EQ(result.unsupported.what, "The emulated device lacks the PTX instruction " + name + ".");
    EXPECT_EQ(result.unsupported.chain.at(0).line, 9U);
  }
}

TEST(Module, DamagedTextIsRefusedOrRunButNeverCrashes) {
  std::mt19937 random(1);
  const std::string whole = std::string(kCallee) + std::string(kCaller);
  int refused = 0;
  constexpr int kRounds = 1500;
  for (int round = 0; round < kRounds; ++round) {
    std::string ptx = whole;
    ptx.replace(random() % ptx.size(), random() % 8, whole.substr(random() % whole.size(), random() % 8));
    try {
      Device device(ptx);
      device.run("caller", 1, 2, {}, {.stopRequested = [] { return true; }});
    } catch (const std::runtime_error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, kRounds);
}

}  // namespace
}  // namespace memlane::testing
