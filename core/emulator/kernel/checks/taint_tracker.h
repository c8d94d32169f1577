// SPDX-License-Identifier: MIT
#pragma once

#include <map>

#include "core/emulator/kernel/checks/fault_log.h"
#include "core/emulator/kernel/run/strand.h"

namespace memlane::emulator::kernel {

/// Follows tainted values through a thread block's registers, and reports the load behind one that gets used.
class TaintTracker {
 public:
  explicit TaintTracker(FaultLog& faults) : faults_(faults) {}

  void reset(std::uint64_t block);

  /// The running strand is loading, in one lane, a value of which `bytes` were never written.
  Taint originate(Warp& warp, const Incident& load, std::uint32_t bytes);
  /// The value decides a branch, an address, or a result that leaves the thread block.
  void use(Taint taint);
  /// Call it just before the strand executes `op`.
  void follow(const Strand& strand, const Op& op);

 private:
  /// The loads by one thread, at one place and from one region.
  struct Source {
    Incident first;
    std::uint64_t unreported = 0;
    std::uint32_t callStack = 0;
    std::uint32_t companion = 0;  ///< another source whose value was combined with this one's
  };
  /// The sources of one warp.
  struct Site {
    std::uint32_t callStack = 0;
    std::array<std::uint32_t, kWarpSize> sources{};
  };

  void useAll(const Strand& strand, Slot slot);
  Taint resultOf(const Frame& frame, const Op& op, unsigned lane);
  Taint combine(std::array<Taint, 3> taints);

  FaultLog& faults_;
  std::uint64_t block_ = 0;
  std::vector<Source> sources_;
  std::vector<std::vector<const Place*>> callStacks_;
  std::map<std::tuple<const Op*, Address, trace::KernelFault::Kind, unsigned>, Site> sites_;
};

}  // namespace memlane::emulator::kernel
