#pragma once

#include <gmock/gmock.h>

#include "tests/kernel/device.h"

namespace memlane::testing {

/// Runs the kernels of kernels/checks.cu, in the build that is the test's parameter.
class CheckedKernels : public ::testing::TestWithParam<std::string>, public Device {
 public:
  using Kind = trace::KernelFault::Kind;
  using Error = emulator::KernelError;
  using Result = emulator::LaunchResult;

  CheckedKernels() : Device(compiledKernels("checks." + GetParam())) {}

  /// 128 of them fill a block's 512 bytes, so that the next block follows with no gap.
  Address zeros(std::size_t count = 128) { return upload(std::vector<int>(count)); }

  static void expectSilent(const Result& result) {
    EXPECT_EQ(result.error, Error::None) << result.unsupported.what;
    for (const trace::RawKernelFault& raw : result.faults) {
      ADD_FAILURE() << "a fault of kind " << static_cast<int>(raw.fault.kind) << " on line " << userLine(raw.chain);
    }
  }

  static trace::KernelFault onlyFault(const Result& result, Kind kind, Error error = Error::None) {
    EXPECT_EQ(result.error, error) << result.unsupported.what;
    EXPECT_EQ(result.faults.size(), 1U);
    const trace::KernelFault fault = result.faults.at(0).fault;
    EXPECT_EQ(fault.kind, kind);
    return fault;
  }

  static std::uint32_t userLine(const std::vector<trace::RawLocation>& chain) {
    const auto own = std::ranges::find_if(chain, [](const auto& place) { return place.file.ends_with("checks.cu"); });
    return own == chain.end() ? 0 : own->line;
  }

  static std::uint32_t lineMarked(const std::string& comment) {
    const std::string source = contentsOf(SOURCE_FOLDER "/kernels/checks.cu");
    return 1 + std::ranges::count(source.substr(0, source.find("// " + comment + "\n")), '\n');
  }
};

/// Correct ways to reach one block from another, which neither device's checks may blame.
template <class Fixture>
void expectOddPointersToPass(Fixture& device) {
  const Address a = device.zeros();
  const Address b = device.zeros();
  device.expectSilent(device.run("fromTheEnd", 1, 128, {a + 512}));
  device.expectSilent(device.run("fromTheEnd", 1, 128, {b + 512}));
  device.expectSilent(device.run("storeAt", 1, 128, {b - 4, 1}));
  device.expectSilent(device.run("storeAt", 1, 128, {a - 4000, 1000}));
  device.expectSilent(device.run("storeAt", 1, 128, {b, static_cast<std::uint64_t>(-128)}));
  device.expectSilent(device.run("eitherBlock", 1, 128, {a, b}));
  device.expectSilent(device.run("throughDifference", 1, 128, {a, b}));
  device.expectSilent(device.run("throughIntegers", 1, 32, {a, b, a ^ b}));
  device.expectSilent(device.run("swapBuffers", 1, 128, {a, b, 5}));
  device.expectSilent(device.run("throughTable", 1, 3, {device.upload(std::vector{a, b, a + 4}), 126}));
}

inline const auto kBothBuilds = ::testing::Values("debug", "optimized");
inline std::string nameOfBuild(const ::testing::TestParamInfo<std::string>& test) { return test.param; }

}  // namespace memlane::testing
