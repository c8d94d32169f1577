// SPDX-License-Identifier: MIT
#pragma once

#include "core/emulator/kernel/code/routine.h"

namespace memlane::emulator::kernel {

class ThreadBlock;

/// `bar.sync`, `bar.arrive` and `bar.red`.
class BarrierAction : public Action {
 public:
  enum class Kind : std::uint8_t { Arrive, Sync, Count, All, Any };

  Next run(Warp& warp) const override;

  Kind kind = Kind::Sync;
  Slot number;
  Slot threads;  ///< 0 for all that have not exited
  Slot vote;
};

/// A thread block's 16 barriers.
class Barriers {
 public:
  explicit Barriers(ThreadBlock& block) : block_(block) {}

  void reset(unsigned threads) { alive_ = threads; }
  void arrive(Warp& warp, const BarrierAction& action);
  /// Threads that have exited are not waited for.
  void retire(unsigned threads);
  /// Grows whenever a barrier lets its threads go.
  [[nodiscard]] std::uint64_t releases() const { return releases_; }

 private:
  struct Barrier {
    std::uint32_t expected = 0;
    std::uint32_t arrived = 0;
    std::uint32_t votes = 0;
    std::array<LaneMask, 32> lanes{};  ///< by warp
  };

  [[nodiscard]] bool isComplete(const Barrier& barrier) const;
  void release(std::uint32_t number);

  ThreadBlock& block_;
  std::array<Barrier, 16> barriers_;
  std::uint32_t inUse_ = 0;  ///< a bit for each barrier
  std::uint32_t alive_ = 0;
  std::uint64_t releases_ = 0;
};

}  // namespace memlane::emulator::kernel
