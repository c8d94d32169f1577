// SPDX-License-Identifier: MIT
#pragma once

#include <mutex>

#include "core/record/recorder.h"

namespace memlane::emulator {

/// Gives this thread the whole emulated device, and keeps what it allocates meanwhile off the program's heap.
/// May nest, since a signal handler of the program's may call exit() in the middle of a call.
class ContextLock {
 public:
  ContextLock() {
    if (outermost_) mutex().lock();
    held = true;
  }
  ContextLock(const ContextLock&) = delete;
  ContextLock& operator=(const ContextLock&) = delete;
  ~ContextLock() {
    if (!outermost_) return;
    held = false;
    mutex().unlock();
  }

  static bool isHeld() { return held; }
  static std::mutex& mutex() {
    static constinit std::mutex shared;
    return shared;
  }

 private:
  static inline thread_local bool held = false;
  record::PrivateScope scope_;
  bool outermost_ = !held;
};

}  // namespace memlane::emulator
