// SPDX-License-Identifier: MIT
#pragma once

#include <span>

#include "core/emulator/kernel/checks/access_shape.h"
#include "core/emulator/kernel/checks/taint.h"
#include "core/emulator/kernel/code/routine.h"
#include "core/emulator/kernel/run/rendezvous.h"
#include "core/emulator/kernel/run/strand.h"

namespace memlane::emulator::kernel {

class ThreadBlock;

/// Runs 32 threads. Those that are at the same operation run together; of several such strands, the one that is
/// furthest behind goes first, so that it catches up with the others and joins them.
class Warp {
 public:
  enum class Status : std::uint8_t {
    Running,  ///< it has had its turn
    Polling,  ///< likewise, and it seems to be waiting for another thread
    Blocked,  ///< at a barrier
    Finished,
  };

  Warp(ThreadBlock& block, unsigned index);
  void start();
  Status run();

  [[nodiscard]] ThreadBlock& block() const { return block_; }
  [[nodiscard]] unsigned index() const { return index_; }
  [[nodiscard]] unsigned thread(unsigned lane) const { return index_ * kWarpSize + lane; }
  /// %tid.x, %tid.y or %tid.z.
  [[nodiscard]] const Lanes<std::uint32_t>& coordinates(unsigned axis) const { return coordinates_[axis]; }
  [[nodiscard]] LaneMask alive() const { return root_.lanes; }
  [[nodiscard]] const LaneTools& tools() const { return tools_; }
  [[nodiscard]] std::vector<Strand>& idleStrands() { return idle_; }
  [[nodiscard]] std::uint32_t& accessesToLog() { return accessesToLog_; }

  // From here on, members are about the strand that is running.
  [[nodiscard]] const Strand& strand() const { return current_; }
  [[nodiscard]] LaneMask lanes() const { return current_.lanes; }
  [[nodiscard]] Frame& frame() const { return *current_.frame; }
  /// Its place, then those of the calls that led there.
  [[nodiscard]] std::span<const Place* const> callStack();

  template <class T>
  [[nodiscard]] const T* read(Slot slot) const {
    return static_cast<const T*>(frame().read(slot));
  }
  /// `produce(void*)` fills in all lanes, of which those given are kept.
  template <class Produce>
  void produce(Slot slot, LaneMask lanes, Produce produce) {
    if (lanes == frame().lanes) {
      produce(frame().write(slot));
    } else {
      produce(&scratch_);
      write(frame(), slot, &scratch_, lanes);
    }
  }
  void write(Frame& frame, Slot slot, const void* values, LaneMask lanes) const {
    tools_.blend[slot.isWide() ? 1 : 0](frame.write(slot), values, lanes);
  }
  void broadcast(Slot slot, std::uint64_t value) {
    produce(slot, lanes(), [&](void* target) { tools_.broadcast[slot.isWide() ? 1 : 0](target, value); });
  }

  [[nodiscard]] std::uint8_t* sharedMemory() const { return shared_; }
  /// Lane 0's local memory; the others' follow at steps of localStride().
  [[nodiscard]] std::uint8_t* localMemory() { return local_.data(); }
  [[nodiscard]] std::uint32_t localStride() const { return localStride_; }
  /// That of an access to the same place in each lane's local memory, without its runs.
  [[nodiscard]] const AccessShape& localShape() const { return localShape_; }

  /// Values are followed only from the moment that one which was never written is loaded.
  [[nodiscard]] bool tainted() const { return tainted_; }
  void beginTainting() { tainted_ = true; }
  [[nodiscard]] TaintMemory& localTaints(unsigned lane) { return localTaints_[lane]; }

  /// The strand has looked at something that another thread may change. If it goes on doing so, others get a turn.
  void notePolling() { ++polls_; }
  /// Takes some of the running lanes aside.
  Strand split(LaneMask lanes);
  /// Takes `lanes` into a new frame of `routine`, to go on when the warp is rescheduled.
  Frame& call(const Routine& routine, LaneMask lanes);
  void returnToCaller();
  /// Makes the frame larger, and returns the offset of the new bytes in local memory.
  std::uint32_t growFrame(std::uint64_t bytes);
  void exit();
  Rendezvous& rendezvous() { return rendezvous_; }
  /// Makes some strand the running one, so that callStack() says where the warp is. False if it has finished.
  bool inspect();

 private:
  bool selectStrand();
  void interpret();
  void compute(const Op& op);
  bool branch(const Op*& op);
  bool jump(const Op*& op);
  bool wakeYielded();
  void reserveLocal(std::uint64_t bytes);

  ThreadBlock& block_;
  unsigned index_;
  std::uint8_t* shared_;
  LaneTools tools_ = laneTools();
  std::array<Lanes<std::uint32_t>, 3> coordinates_{};
  Lanes<std::uint64_t> scratch_{};

  Strand current_;
  const Op* joinAt_ = nullptr;  ///< where the next strand of the same frame waits
  std::vector<Strand> idle_;
  Rendezvous rendezvous_;
  std::int32_t fuel_ = 0;
  std::uint32_t polls_ = 0;
  std::uint32_t turnsAlone_ = 0;
  std::uint32_t accessesToLog_ = 0;

  Frame root_;
  std::vector<std::unique_ptr<Frame>> frames_;
  std::vector<Frame*> spareFrames_;
  std::uint64_t calls_ = 0;
  std::vector<const Place*> callStack_;

  std::vector<std::uint8_t> local_;
  std::uint32_t localStride_ = 0;
  AccessShape localShape_{};
  bool tainted_ = false;
  std::array<TaintMemory, kWarpSize> localTaints_;
};

}  // namespace memlane::emulator::kernel
