// SPDX-License-Identifier: MIT
// Touching the program's memory, which may be anything, without dying of it. Needs the handlers of signals.h.
#pragma once

#include <atomic>
#include <csignal>

#include "core/record/thread_state.h"
#include "core/trace/calls.h"

namespace memlane::record {

/// A fault ends the program at once where its signal is blocked, as it is in some programs' threads.
class FaultsUnblocked {
 public:
  FaultsUnblocked();
  FaultsUnblocked(const FaultsUnblocked&) = delete;
  FaultsUnblocked& operator=(const FaultsUnblocked&) = delete;
  ~FaultsUnblocked();

 private:
  sigset_t previous_{};
};

/// Returns false if `work` faulted. It is then abandoned where it stood, so it must hold nothing.
template <class Work>
[[gnu::noinline]] bool survives(const Work& work) {
  sigjmp_buf exit;
  sigjmp_buf* const outer = thisThread.faultExit;
  if (sigsetjmp(exit, 0) != 0) {
    thisThread.faultExit = outer;
    return false;
  }
  thisThread.faultExit = &exit;
  std::atomic_signal_fence(std::memory_order_seq_cst);
  work();
  std::atomic_signal_fence(std::memory_order_seq_cst);
  thisThread.faultExit = outer;
  return true;
}

/// The bytes of `range`, up to the first page that cannot be read.
trace::Bytes readHost(Range range);
/// Zero if it cannot be read.
Address readWord(Address address);

}  // namespace memlane::record
