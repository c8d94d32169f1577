#include <span>

#include "tests/record/recording.h"

namespace memlane::record {
namespace {

using namespace testing;
using trace::Phase;

Recording recordOnMockGpu(const std::string& scenario) {
  auto options = Recording::optionsFor(scenario);
  options.command[0] = MOCK_PROGRAM;
  options.cupti = CUPTI_FRONT_END;
  options.environment["MEMLANE_TOOLKIT"] = MOCK_TOOLKIT;
  return Recording(options);
}

std::vector<std::string> outcomes(const Recording& run) {
  std::vector<std::string> lines;
  for (const trace::Call& call : run.calls) {
    if (call.name.starts_with("cu")) lines.push_back(call.name + ":" + run.results.at(call.id).statusName);
  }
  return lines;
}

TEST(Cupti, TranslatesOuterCallsAndAnyThatFail) {
  const Recording run = recordOnMockGpu("copies");
  EXPECT_THAT(outcomes(run), ElementsAre("cudaMallocPitch:", "cudaMemcpy2DAsync:", "cudaMemcpy:cudaErrorInvalidValue",
                                         "cudaSetDevice:cudaErrorInvalidDevice"));
  const trace::Result allocated = run.results.at(run.callsNamed("cudaMallocPitch").at(0).id);
  EXPECT_EQ(allocated.address, run.shown("block"));
  EXPECT_EQ(allocated.pitch, 512);
  const trace::Call call = run.callsNamed("cudaMemcpy2DAsync").at(0);
  const auto& copy = std::get<trace::Copy>(call.action);
  EXPECT_EQ(copy.destination, (layout::Region{run.shown("block"), 8, 2, 1, 512}));
  EXPECT_TRUE(copy.async && copy.direction == trace::Direction::HostToDevice);
  EXPECT_NE(call.stream, trace::kDefaultStream) << "it is the thread's own";
  EXPECT_EQ(run.intAt(run.shown("block") + 512, call, Phase::After), 3);
}

TEST(Cupti, NeverWaitsForAKernelNorCreditsOneWithAnothersWork) {
  const Recording run = recordOnMockGpu("slowKernels");
  EXPECT_EQ(run.result.exit, 0);
  EXPECT_THAT(run.callsNamed("cudaStreamQuery"), IsEmpty());
  const auto launches = run.callsNamed("cudaLaunchKernel");
  ASSERT_THAT(launches, SizeIs(3));
  const auto& launch = std::get<trace::Launch>(launches[0].action);
  EXPECT_EQ(launch.block, (trace::Dim3{32, 2, 1}));
  EXPECT_THAT(launch.arguments, ElementsAre(SizeIs(8), ElementsAre(3, 0)));
  EXPECT_EQ(run.intAt(run.shown("block"), launches[0], Phase::After), 0);
  EXPECT_EQ(run.intAt(run.shown("block"), launches[1], Phase::After), std::nullopt);
  EXPECT_EQ(run.intAt(run.shown("block"), launches[2], Phase::After), 7);
}

TEST(Cupti, LeavesAGraphsCaptureAlone) {
  const Recording run = recordOnMockGpu("graph");
  EXPECT_EQ(run.result.exit, 0);
  EXPECT_THAT(outcomes(run), ElementsAre("cudaMallocPitch:", "cudaMallocPitch:", "cudaGraphLaunch:"));
  EXPECT_THAT(run.actions<trace::Launch>(), SizeIs(1));
}

TEST(Cupti, AGraphsLaunchIsItsNodesInTheirOrderAndLaterOneStep) {
  const Recording run = recordOnMockGpu("graphNodes");
  const std::vector<std::string> steps = outcomes(run);
  EXPECT_THAT(std::span(steps).subspan(1, 4),
              ElementsAre("cudaMemsetAsync:", "cudaLaunchKernel:", "cudaMemcpyAsync:", "cudaFreeAsync:"));
  EXPECT_EQ(run.actions<trace::Fill>().at(0).destination, (layout::Region{run.shown("block"), 8}));
  EXPECT_EQ(run.actions<trace::Copy>().at(0).source, (layout::Region{run.shown("block"), 8}));
  EXPECT_THAT(run.actions<trace::Launch>().at(0).arguments, ElementsAre(SizeIs(8)));
  const trace::Call copy = run.callsNamed("cudaMemcpyAsync").at(0);
  EXPECT_EQ(run.intAt(run.shown("block"), copy, Phase::Before), std::nullopt) << "the kernel has yet to run";
  EXPECT_THAT(run.callsNamed("cudaLaunchKernel"), SizeIs(17)) << "the first 16 and the 32nd, but not the changed 64th";
  EXPECT_THAT(run.callsNamed("cudaGraphLaunch"), SizeIs(64 - 17));
  EXPECT_THAT(run.callsNamed("cudaFreeAsync"), SizeIs(64));
  EXPECT_THAT(run.remarks, ElementsAre(HasSubstr("not checked")));
}

TEST(Cupti, AnArrayIsABlockOfRows) {
  const Recording run = recordOnMockGpu("array");
  const Address array = run.results.at(run.callsNamed("cudaMallocArray").at(0).id).address;
  EXPECT_EQ(run.actions<trace::Copy>().at(0).destination, (layout::Region{array + 24, 8, 2, 1, 20, 80}));
  EXPECT_EQ(run.actions<trace::Free>().back().address, array);
  EXPECT_EQ(run.result.exit, 0);
}

TEST(Cupti, AResetFreesOnlyItsOwnDevicesBlocks) {
  const Recording run = recordOnMockGpu("twoDevices");
  const auto steps = run.callsNamed("cudaDeviceReset");
  ASSERT_THAT(steps, SizeIs(3));
  EXPECT_EQ(std::get<trace::Free>(steps[1].action).address,
            run.results.at(run.callsNamed("cudaMallocPitch").at(1).id).address);
  EXPECT_EQ(std::get<trace::Order>(steps[2].action).kind, trace::Order::Kind::Reset);
}

TEST(Cupti, ALibrarysRoutineIsOneStepWithItsOperands) {
  const Recording run = recordOnMockGpu("library");
  EXPECT_THAT(outcomes(run), ElementsAre("cudaMallocPitch:", "cublasSgemm:", "cublasSgemm:CUBLAS_STATUS_MOCK"));
  const Address block = run.shown("block");
  const auto at = [](layout::Region region) { return Field(&trace::Operand::region, region); };
  const auto onHost = Field(&trace::Operand::onDevice, false);
  EXPECT_THAT(run.actions<trace::LibraryCall>().at(0).operands,
              ElementsAre(onHost, onHost, at({block + 400, 8, 4, 1, 20}), at({block + 800, 12, 4, 1, 24}),
                          at({block, 8, 3, 1, 28})));
  EXPECT_EQ(run.intAt(block, run.callsNamed("cublasSgemm").at(0), Phase::After), 7);
  EXPECT_EQ(run.shown("status"), 7);
}

TEST(Cupti, SaysSoWhenTheDriverIsTooOld) {
  EXPECT_THAT(recordOnMockGpu("oldDriver").unsupported, HasSubstr("too old"));
}

TEST(Cupti, SaysSoWhenAnotherToolHasIt) {
  const Recording run = recordOnMockGpu("taken");
  EXPECT_EQ(run.result.exit, 2);
  EXPECT_THAT(run.unsupported, HasSubstr("another tool"));
}

}  // namespace
}  // namespace memlane::record
