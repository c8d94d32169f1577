// SPDX-License-Identifier: MIT
// Makes an operation on whole registers out of a lambda for one lane.
#pragma once

#include <type_traits>
#include <utility>

#include "core/emulator/kernel/code/routine.h"

namespace memlane::emulator::kernel {

using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;
using S32 = std::int32_t;
using S64 = std::int64_t;

struct LaneOp {
  LaneFunction compute = nullptr;
  bool wide = false;  ///< the result has 64 bits
  Flow flow = Flow::Compute;
  Rounding rounding = Rounding::Nearest;

  [[nodiscard]] LaneOp with(Flow newFlow) const { return {compute, wide, newFlow, rounding}; }
  [[nodiscard]] LaneOp with(Rounding newRounding) const { return {compute, wide, flow, newRounding}; }
};

/// How a lane holds a T.
template <class T>
using Held = std::conditional_t<(sizeof(T) >= 4), T, U32>;

template <class Function, class... Operands>
struct LaneLoop {
  using Result = Held<std::invoke_result_t<Function, Operands...>>;

  template <std::size_t... kIndex>
  static Result lane(const std::array<const void*, 3>& operands, unsigned index,
                     std::index_sequence<kIndex...> /*all*/) {
    return Function{}(static_cast<Operands>(loadAs<Held<Operands>>(operands[kIndex], index))...);
  }

  static void run(void* result, const Slot* slots, const Banks* banks) {
    const std::array<const void*, 3> operands{banks->read(slots[0]), banks->read(slots[1]), banks->read(slots[2])};
#pragma GCC ivdep
    for (unsigned index = 0; index < kWarpSize; ++index) {
      static_cast<Result*>(result)[index] = lane(operands, index, std::index_sequence_for<Operands...>());
    }
  }
};

/// For operations that are rare, or that no compiler can vectorise. The lambda also sees the values of idle lanes.
template <class... Operands, class Function>
LaneOp plainOp(Function /*lambda*/) {
  using Loop = LaneLoop<Function, Operands...>;
  return {Loop::run, sizeof(typename Loop::Result) == 8};
}

template <class... Operands, class Function>
LaneOp vectorOp(Function /*lambda*/) {
  using Loop = LaneLoop<Function, Operands...>;
  return {vectorised<Loop::run>(), sizeof(typename Loop::Result) == 8};
}

}  // namespace memlane::emulator::kernel
