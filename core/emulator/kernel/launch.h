// SPDX-License-Identifier: MIT
#pragma once

#include <functional>
#include <span>

#include "core/emulator/kernel/module.h"
#include "core/emulator/kernel/textures.h"
#include "core/trace/raw_records.h"

namespace memlane::emulator {

class DeviceHeap;

/// The caller has checked the shape against the device's limits.
struct Launch {
  const Kernel* kernel = nullptr;
  trace::Dim3 grid;
  trace::Dim3 block;
  std::uint64_t dynamicSharedBytes = 0;
  std::span<const std::uint8_t> arguments;  ///< Kernel::argumentBytes of them
  bool cooperative = false;
  bool logsAccesses = false;  ///< into KernelEffects::accesses
  /// Both are optional, and are called on the launching thread, about every 10 ms.
  std::function<bool()> stopRequested;
  std::function<void(std::uint64_t blocksDone, std::uint64_t blocks)> progress;
};

/// Why a kernel ended early. Up to LaunchFailure, these are a GPU's sticky errors.
enum class KernelError : std::uint8_t {
  None,
  IllegalAddress,
  MisalignedAddress,
  Assert,
  LaunchFailure,  ///< a trap, or a wrong free
  Unsupported,
  Stopped,
};

struct LaunchResult {
  KernelError error = KernelError::None;
  std::vector<trace::RawKernelFault> faults;  ///< in launch order; their `call` is left 0
  trace::KernelEffects effects;               ///< likewise
  std::string output;                         ///< from printf, for standard output
  std::string errorOutput;                    ///< from assert, for standard error
  trace::RawUnsupported unsupported;          ///< if that is the error
};

struct ProcessorOptions {
  unsigned threads = 0;                 ///< 0 for every core that the process may use
  std::uint32_t multiprocessors = 1;    ///< what %nsmid reads
  std::uint64_t heapBytes = 8U << 20U;  ///< cudaLimitMallocHeapSize; fixed by the first malloc
  std::uint64_t stackBytes = 1024;      ///< cudaLimitStackSize
  std::uint64_t printfBytes = 8650752;  ///< cudaLimitPrintfFifoSize
  const Textures* textures = nullptr;
  /// Wraps the whole life of each extra thread: it must call `work` once.
  std::function<void(const std::function<void()>& work)> aroundWorker;
};

/// Runs kernels with every access checked, one launch at a time, on the calling thread and for long ones on more.
/// No thread outlives a launch.
class Processor {
 public:
  explicit Processor(AddressSpace& memory, ProcessorOptions options = {});
  ~Processor();

  /// May be changed between launches.
  ProcessorOptions& options() { return options_; }
  /// No block may be allocated or released meanwhile.
  LaunchResult run(const Launch& launch);
  /// Forgets what kernels have allocated with malloc. The heap's block must not be released by anyone else.
  void resetHeap();

 private:
  AddressSpace& memory_;
  ProcessorOptions options_;
  std::unique_ptr<DeviceHeap> heap_;
};

}  // namespace memlane::emulator
