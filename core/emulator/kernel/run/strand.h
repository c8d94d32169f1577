// SPDX-License-Identifier: MIT
#pragma once

#include "core/emulator/kernel/checks/taint.h"
#include "core/emulator/kernel/code/routine.h"

namespace memlane::emulator::kernel {

/// One call of a routine, made by some lanes of a warp together.
struct Frame {
  const Routine* routine = nullptr;
  std::vector<Slot::Row> registers;
  Banks banks;
  std::vector<TaintRow> taints;  ///< empty until a register has any
  LaneMask lanes = 0;            ///< those that have not left it
  std::uint32_t localBase = 0;
  std::uint32_t localBytes = 0;  ///< the routine's frame, and what alloca has added
  std::uint32_t depth = 0;
  std::uint64_t serial = 0;
  Frame* caller = nullptr;
  const Op* call = nullptr;

  void enter(const Routine& entered) {
    routine = &entered;
    localBytes = entered.frameBytes;
    if (registers.size() < entered.registerRows) registers.resize(entered.registerRows);
    banks.starts = {reinterpret_cast<std::uint8_t*>(registers.data()),
                    reinterpret_cast<std::uint8_t*>(const_cast<Slot::Row*>(entered.constants.data()))};
    taints.clear();
  }

  [[nodiscard]] const void* read(Slot slot) const { return banks.read(slot); }
  [[nodiscard]] void* write(Slot slot) const { return banks.write(slot); }
  /// One lane's value, of either width.
  [[nodiscard]] std::uint64_t value(Slot slot, unsigned lane) const {
    return slot.isWide() ? loadAs<std::uint64_t>(read(slot), lane) : loadAs<std::uint32_t>(read(slot), lane);
  }
  [[nodiscard]] std::uint32_t localEnd() const { return localBase + localBytes; }

  [[nodiscard]] LaneMask taintedLanes(Slot slot) const {
    return taints.empty() || slot.isConstant() ? 0 : taints[slot.row()].lanes;
  }
  [[nodiscard]] Taint taint(Slot slot, unsigned lane) const {
    return hasLane(taintedLanes(slot), lane) ? taints[slot.row()].taints[lane] : Taint{};
  }
  void clearTaints(Slot slot, LaneMask cleared) {
    if (!taints.empty()) taints[slot.row()].lanes &= ~cleared;
  }
  void setTaint(Slot slot, unsigned lane, Taint taint) {
    if (!taint) return clearTaints(slot, laneBit(lane));
    if (taints.empty()) taints.resize(routine->registerRows);
    taints[slot.row()].lanes |= laneBit(lane);
    taints[slot.row()].taints[lane] = taint;
  }
};

/// Lanes that are at the same operation in the same frame.
struct Strand {
  enum class State : std::uint8_t { Ready, Yielded, AtBarrier, AtRendezvous };

  LaneMask lanes = 0;
  Frame* frame = nullptr;
  const Op* op = nullptr;
  State state = State::Ready;
  std::uint32_t awaited = 0;  ///< the barrier's number, or the lanes to meet

  void resume() {
    state = State::Ready;
    ++op;
  }
};

}  // namespace memlane::emulator::kernel
