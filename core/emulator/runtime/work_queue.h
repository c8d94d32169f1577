// SPDX-License-Identifier: MIT
#pragma once

#include <chrono>
#include <condition_variable>
#include <map>
#include <set>
#include <span>

#include "core/emulator/runtime/context_lock.h"
#include "core/emulator/runtime/work.h"

namespace memlane::emulator {

/// Stands for a piece of work, pending or done. They count from 1 in the order of issue.
using Ticket = std::uint64_t;

/// The work of all streams that has not run yet, and what the host has not yet been told of the work that has.
/// The caller holds a ContextLock, which is let go while a host function runs.
class WorkQueue {
 public:
  /// Runs the oldest work if the queue is full. Call it before working out what new work comes after.
  void makeRoom();
  Ticket add(trace::CallId call, Work work, std::vector<Ticket> after);

  [[nodiscard]] bool isPending(Ticket ticket) const { return pending_.contains(ticket); }
  [[nodiscard]] bool mayWrite(layout::Range range) const;

  /// Runs that work and what it waits for. Other work that the host could see stays pending.
  void finish(std::span<const Ticket> tickets);
  void finishAll();
  /// Says "not yet" once, as a GPU would straight after the work was issued, and finishes the work when asked again.
  bool poll(std::span<const Ticket> tickets);
  /// Runs what is left when the program ends, so that its faults are seen.
  void finishAtExit();

  /// The host has waited: kernels' output appears, and a fault becomes the sticky error, which is returned.
  cudaError_t observe();
  [[nodiscard]] cudaError_t stickyError() const { return stickyError_; }
  void forgetFault() { fault_ = stickyError_ = cudaSuccess; }

 private:
  using Clock = std::chrono::steady_clock;

  struct Operation {
    trace::CallId call = 0;
    Work work;
    std::vector<Ticket> after;
    bool polled = false;
    bool running = false;
  };

  [[nodiscard]] bool canRunNow(const Operation& operation) const;
  void finishOne(Ticket ticket);
  void runUnblocked();
  void run(const Operation& operation);
  void runHostFunction(Operation& operation);
  void flushOutput();
  void watchInBackground();
  void finishOverdue();

  std::map<Ticket, Operation> pending_;
  std::set<Ticket> wanted_;  ///< polled, and to be finished in the background
  Ticket lastTicket_ = 0;
  Clock::time_point lastIssue_;
  bool watched_ = false;
  std::condition_variable_any hostFunctionReturned_;

  cudaError_t fault_ = cudaSuccess;
  cudaError_t stickyError_ = cudaSuccess;
  std::string output_;
  std::string errorOutput_;
};

}  // namespace memlane::emulator
