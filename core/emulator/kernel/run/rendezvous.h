// SPDX-License-Identifier: MIT
#pragma once

#include "core/emulator/kernel/run/strand.h"

namespace memlane::emulator::kernel {

/// A shuffle, a vote or the like: each lane offers a value, and waits for the lanes that its mask names.
class Collective : public Action {
 public:
  Next run(Warp& warp) const override;

  /// Gives the lanes of `strand` their results. `offers` holds the values of `present`.
  virtual void complete(Warp& warp, const Strand& strand, const Lanes<std::uint64_t>& offers,
                        LaneMask present) const = 0;

  Slot offer;
  Slot members;
};

/// Brings together lanes of a warp that reach their collectives at different times, or in different places.
class Rendezvous {
 public:
  Action::Next arrive(Warp& warp, const Collective& collective);
  /// Lets go of each group that has no more lanes to wait for.
  void completeAll(Warp& warp);
  /// For when nothing else can run: lets one group go on without the lanes that will never come. False if there is
  /// none.
  bool giveUpWaiting(Warp& warp);

 private:
  static LaneMask waitingFor(Warp& warp, LaneMask members);
  void complete(Warp& warp, LaneMask members);

  Lanes<std::uint64_t> offers_{};
};

}  // namespace memlane::emulator::kernel
