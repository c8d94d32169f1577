// SPDX-License-Identifier: MIT
#pragma once

#include <map>
#include <mutex>

#include "core/emulator/kernel/checks/fault_log.h"
#include "core/emulator/kernel/launch.h"

namespace memlane::emulator::kernel {

/// What one thread block, or a run of them, leaves behind apart from memory.
struct Outcome {
  KernelError error = KernelError::None;
  FaultLog faults;
  std::string output;
  std::string errorOutput;
  trace::RawUnsupported unsupported;

  [[nodiscard]] bool empty() const { return error == KernelError::None && faults.empty() && output.empty(); }
};

/// Adds up the blocks' outcomes as if they had run one after another, up to the first that ended the kernel.
/// That makes the result the same however they were spread over threads. May be used from any thread.
class Ledger {
 public:
  explicit Ledger(std::uint64_t outputLimit) : outputLimit_(outputLimit) {}

  /// No block before `unfinished` has an outcome still to come.
  void add(std::uint64_t block, Outcome outcome, std::uint64_t unfinished);
  Outcome close();

 private:
  void settle(std::uint64_t unfinished);

  std::mutex mutex_;
  std::uint64_t outputLimit_;
  std::map<std::uint64_t, Outcome> pending_;
  Outcome total_;
};

}  // namespace memlane::emulator::kernel
