// Kernels whose results have been recorded on a real GPU (recorded/), for the emulated device to be compared with.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace memlane::testing {

/// Each probe is launched cooperatively in this shape, as `kernel(const uint64_t* operands, uint64_t* results)`.
/// A thread has four operands and one result, which starts as 0.
inline constexpr unsigned kProbeBlocks = 8;
inline constexpr unsigned kProbeBlockSize = 128;
inline constexpr unsigned kProbeSharedBytes = 1024;
inline constexpr unsigned kProbeThreads = kProbeBlocks * kProbeBlockSize;
inline constexpr unsigned kOperandsInThread = 4;

struct Probe {
  std::string family;
  std::string code;  ///< sets `d` from `a`, `b`, `c` and `e`
  std::string result;
  /// Each a PTX type, or one of "count" (u32 up to 70), "lane" (u32 up to 31), "few" (u32 up to 3) and "moderate16",
  /// "moderate32" and "moderate64" (floats between -4 and 4).
  std::vector<std::string> operands;
  /// What the PTX manual allows an approximate instruction; both 0 for an exact one.
  double relativeError = 0;
  double absoluteError = 0;

  [[nodiscard]] std::string name() const { return result + " " + code; }
  [[nodiscard]] bool isExact() const { return relativeError == 0 && absoluteError == 0; }
};

std::vector<Probe> instructionProbes();
/// Stands for a kernel of kernels/language.cu.
Probe languageProbe(const std::string& kernel);

/// One module, whose kernels are called probe0, probe1 and so on.
std::string probeModule(const std::vector<Probe>& probes);
/// Edge values in all combinations, then seeded random ones.
std::vector<std::uint64_t> probeOperands(const Probe& probe);

/// A hash of exact results, or a sample of approximate ones.
std::vector<std::uint64_t> summarize(const Probe& probe, std::vector<std::uint64_t> results);

}  // namespace memlane::testing
