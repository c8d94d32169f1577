// SPDX-License-Identifier: MIT
// A function as the interpreter runs it.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "core/emulator/kernel/code/lanes.h"

namespace memlane::emulator::kernel {

class Warp;

/// A place in the source, with those that it was inlined into.
struct Place {
  std::string_view file;
  std::uint32_t line = 0;  ///< 0 for code that has none
  std::uint32_t column = 0;
  const Place* inlinedAt = nullptr;
  std::uint64_t userLine = 0;  ///< a hash of the nearest file and line outside the toolkit; 0 if there is none
  bool inLibrary = false;      ///< in CUB or its like, which use shared memory in ways that only look wrong
};

/// Where the 32 values of a register or constant are. Values of up to 32 bits, predicates too, take 32 bits each, of
/// which those beyond the value's own mean nothing.
class Slot {
 public:
  using Row = Lanes<std::uint32_t>;

  Slot() = default;
  static Slot ofRegister(std::uint32_t row, bool wide) { return {row, false, wide}; }
  static Slot ofConstant(std::uint32_t row, bool wide) { return {row, true, wide}; }

  [[nodiscard]] bool isConstant() const { return constant_; }
  [[nodiscard]] bool isWide() const { return wide_; }
  [[nodiscard]] std::uint32_t offset() const { return offset_; }
  [[nodiscard]] std::uint32_t row() const { return offset_ / sizeof(Row); }
  bool operator==(const Slot&) const = default;

 private:
  Slot(std::uint32_t row, bool constant, bool wide) : offset_(row * sizeof(Row)), constant_(constant), wide_(wide) {}

  std::uint32_t offset_ = 0;
  bool constant_ = true;  ///< the first constant is zero
  bool wide_ = false;
};

/// A frame's registers, and its routine's constants.
struct Banks {
  std::array<std::uint8_t*, 2> starts{};

  [[nodiscard]] const void* read(Slot slot) const {
    return starts[static_cast<std::size_t>(slot.isConstant())] + slot.offset();
  }
  [[nodiscard]] void* write(Slot slot) const { return starts[0] + slot.offset(); }
};

/// How a value that was never written passes through an operation.
enum class Flow : std::uint8_t {
  Compute,  ///< the result is computed from it
  Move,     ///< the result is a copy of the first operand
  Select,   ///< a copy of the first or second, as the third says
  Product,  ///< as Compute, unless the other of the first two operands is zero
  Either,   ///< as Compute, unless the other is true
  Drop,     ///< bits are taken apart or put together, and it is not followed further
};

enum class Rounding : std::uint8_t { Nearest, Zero, Down, Up };

/// Computes all 32 lanes. The result may be one of the operands.
using LaneFunction = void (*)(void* result, const Slot* operands, const Banks* banks);

/// An instruction that does more than compute: it touches memory, or other threads, or the flow of control.
class Action {
 public:
  enum class Next : std::uint8_t { Continue, Reschedule };

  virtual ~Action() = default;
  virtual Next run(Warp& warp) const = 0;

  std::vector<Slot> uses;  ///< it is a mistake if one of these comes from memory that was never written
  std::vector<Slot> results;
};

struct Op {
  enum class Kind : std::uint8_t { Compute, ComputeRounded, Act, Jump, BranchIf, BranchUnless, Exit };

  Kind kind = Kind::Compute;
  Flow flow = Flow::Compute;
  Rounding rounding = Rounding::Nearest;
  bool temporary = false;  ///< the result is needed only within the instruction, so idle lanes may be overwritten
  Slot result;
  std::array<Slot, 3> operands;
  std::int32_t distance = 0;  ///< to a jump's target, in operations
  LaneFunction compute = nullptr;
  const Action* action = nullptr;
  const Place* place = nullptr;
};

/// A variable in each thread's frame, or among a kernel's arguments.
struct FrameExtent {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

struct Routine {
  std::vector<Op> ops;
  std::vector<Slot::Row> constants;
  std::uint32_t registerRows = 0;
  std::uint32_t frameBytes = 0;
  std::vector<FrameExtent> returned;
  std::vector<FrameExtent> parameters;
  std::vector<Place> places;
  std::vector<std::unique_ptr<Action>> actions;
};

}  // namespace memlane::emulator::kernel
