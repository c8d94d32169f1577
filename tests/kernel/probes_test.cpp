#include "tests/kernel/probes.h"

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <set>

#include "core/emulator/kernel/instructions/half_floats.h"
#include "core/ptx/module.h"
#include "tests/kernel/device.h"

namespace memlane::testing {
namespace {

using Values = std::vector<std::uint64_t>;

std::map<std::string, Values> readRecorded() {
  std::map<std::string, Values> recorded;
  std::ifstream file(SOURCE_FOLDER "/recorded/probes.txt");
  for (std::string line; std::getline(file, line);) {
    const std::size_t equals = line.find(" = ");
    if (equals == std::string::npos) continue;
    std::istringstream numbers(line.substr(equals + 3));
    for (std::uint64_t value = 0; numbers >> std::hex >> value;) recorded[line.substr(0, equals)].push_back(value);
  }
  return recorded;
}

double numberOf(const Probe& probe, std::uint64_t bits) {
  if (probe.result == "f16") return emulator::kernel::fromHalf(bits, emulator::kernel::HalfFormat::Ieee);
  return probe.result == "f32" ? std::bit_cast<float>(static_cast<std::uint32_t>(bits)) : std::bit_cast<double>(bits);
}

void expectAsOnGpu(Device& device, const Probe& probe, const std::string& kernel) {
  static const std::map<std::string, Values> recorded = readRecorded();
  SCOPED_TRACE(probe.name());
  const Address results = device.upload(Values(kProbeThreads));
  const emulator::LaunchResult launch =
      device.run(kernel, kProbeBlocks, kProbeBlockSize, {device.upload(probeOperands(probe)), results},
                 {.dynamicSharedBytes = kProbeSharedBytes, .cooperative = true});
  EXPECT_EQ(launch.error, emulator::KernelError::None) << launch.unsupported.what;
  EXPECT_THAT(launch.faults, ::testing::IsEmpty());
  ASSERT_TRUE(recorded.contains(probe.name())) << "it has yet to be recorded";

  const Values actual = summarize(probe, device.download<std::uint64_t>(results, kProbeThreads));
  const Values& expected = recorded.at(probe.name());
  if (probe.isExact()) {
    EXPECT_EQ(actual, expected);
    return;
  }
  for (std::size_t i = 0; i < actual.size(); ++i) {
    if (actual[i] == expected.at(i)) continue;
    const double ours = numberOf(probe, actual[i]);
    EXPECT_NEAR(numberOf(probe, expected[i]), ours, probe.absoluteError + probe.relativeError * std::abs(ours)) << i;
  }
}

class InstructionFamily : public ::testing::TestWithParam<std::string> {};

TEST_P(InstructionFamily, GivesWhatAGpuGave) {
  std::vector<Probe> probes = instructionProbes();
  std::erase_if(probes, [](const Probe& probe) { return probe.family != GetParam(); });
  const std::string ptx = probeModule(probes);
  Device device(ptx);
  for (std::size_t i = 0; i < probes.size(); ++i) expectAsOnGpu(device, probes[i], "probe" + std::to_string(i));
}

std::set<std::string> families() {
  std::set<std::string> names;
  for (const Probe& probe : instructionProbes()) names.insert(probe.family);
  return names;
}

INSTANTIATE_TEST_SUITE_P(, InstructionFamily, ::testing::ValuesIn(families()),
                         [](const auto& test) { return test.param; });

class Language : public ::testing::TestWithParam<std::string> {};

TEST_P(Language, GivesWhatAnOrdinaryBuildGaveOnAGpu) {
  const std::string name = "language." + GetParam();
  const std::string& ptx = compiledKernels(name);
  Device device(ptx);
  const ptx::Module module(ptx);
  int kernels = 0;
  for (const ptx::Declaration& declaration : module.declarations()) {
    if (declaration.kind != ptx::Declaration::Kind::Kernel) continue;
    const std::string name(declaration.name);
    expectAsOnGpu(device, languageProbe(name), name);
    ++kernels;
  }
  EXPECT_GT(kernels, 0);
}

INSTANTIATE_TEST_SUITE_P(, Language, ::testing::Values("debug", "optimized"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace memlane::testing
