// SPDX-License-Identifier: MIT
#pragma once

#include <deque>

#include "core/emulator/kernel/checks/access_checker.h"
#include "core/emulator/kernel/checks/shared_memory.h"
#include "core/emulator/kernel/checks/taint_tracker.h"
#include "core/emulator/kernel/run/barriers.h"
#include "core/emulator/kernel/run/grid.h"
#include "core/emulator/kernel/run/outcome.h"
#include "core/emulator/kernel/run/warp.h"

namespace memlane::emulator::kernel {

/// Runs the warps of one block in turn, each as far as it can go. One object serves for one block after another.
class ThreadBlock {
 public:
  enum class Status : std::uint8_t {
    Running,
    Waiting,  ///< for another block, or for something that will never happen
    Finished,
  };

  ThreadBlock(const Grid& grid, AccessChecker& checker);

  void start(std::uint64_t index);
  /// Runs for a short while. Once the outcome has an error, the object cannot be started again.
  Status run();
  /// Ends the block where it is, and notes where that was.
  void stop();

  [[nodiscard]] std::uint64_t index() const { return index_; }
  [[nodiscard]] trace::Dim3 coordinates() const { return coordinates_; }
  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] AccessChecker& checker() const { return checker_; }
  std::deque<Warp>& warps() { return warps_; }
  Barriers& barriers() { return barriers_; }
  SharedMemory& shared() { return shared_; }
  TaintTracker& taints() { return taints_; }
  Outcome& outcome() { return outcome_; }

  /// The warp looks at memory in a way that is meant to see what other threads do, as when it tries a lock. What they
  /// did before may then rightly be relied on.
  void observeOthers(Warp& warp) {
    warp.notePolling();
    shared_.races().synchronize();
  }

  /// Notes a fault of the warp's running strand.
  void report(Warp& warp, const Incident& incident) { outcome_.faults.add(index_, incident, warp.callStack()); }
  /// Notes a fault that is not about memory, once for each running lane.
  void reportEachLane(Warp& warp, trace::KernelFault::Kind kind, std::string_view text = {});
  /// Ends the kernel from within an action.
  [[noreturn]] void fail(KernelError error);
  [[noreturn]] void refuse(Warp& warp, std::string what);
  [[noreturn]] void overflowStack(Warp& warp);

 private:
  Status runWarps();

  const Grid& grid_;
  AccessChecker& checker_;
  std::uint64_t index_ = 0;
  trace::Dim3 coordinates_;
  std::deque<Warp> warps_;
  Barriers barriers_{*this};
  SharedMemory shared_;
  Outcome outcome_;
  TaintTracker taints_{outcome_.faults};
  std::size_t nextWarp_ = 0;
  std::uint64_t releasesBeforeRound_ = 0;
  bool allFinished_ = true;
};

}  // namespace memlane::emulator::kernel
