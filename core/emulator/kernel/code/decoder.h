// SPDX-License-Identifier: MIT
#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>

#include "core/emulator/kernel/code/lane_op.h"
#include "core/emulator/kernel/code/storage_plan.h"
#include "core/layout/region.h"
#include "core/ptx/declaration.h"

namespace memlane::emulator {

class Linker;

namespace kernel {

/// Thrown while an instruction is decoded. It then ends the run if it is ever reached.
struct Unsupported {
  std::string what;  ///< "the function cudaLaunchDevice"; empty for the instruction as a whole
};

inline constexpr ptx::Type kPredicate{ptx::Type::Kind::Predicate, 1};
inline constexpr ptx::Type kB32{ptx::Type::Kind::Bits, 32};
inline constexpr ptx::Type kB64{ptx::Type::Kind::Bits, 64};

/// What the families of instructions use to turn one instruction into operations. Operands go by their position.
class Decoder {
 public:
  Decoder(const ptx::Function& function, const ptx::Declaration& declaration, Linker& linker);
  Routine finish();

  [[nodiscard]] const ptx::Function& function() const { return function_; }
  [[nodiscard]] Linker& linker() const { return linker_; }
  [[nodiscard]] const ptx::Instruction& instruction() const { return *instruction_; }
  /// Those of the same block.
  [[nodiscard]] std::span<const ptx::Instruction> precedingInstructions() const {
    return {function_.blocks[blockStarts_.size() - 1].code.data(), instruction_};
  }
  [[nodiscard]] const ptx::Mnemonic& mnemonic() const { return *instruction_->mnemonic; }
  [[nodiscard]] ptx::Type type(std::size_t index = 0) const { return mnemonic().type(index); }
  [[nodiscard]] bool has(std::string_view modifier) const { return mnemonic().has(modifier); }
  [[nodiscard]] const Place& place() const { return routine_.places[instruction_->location]; }
  /// Nearest unless the instruction names another, as ".rz" or ".rzi".
  [[nodiscard]] Rounding rounding() const;

  [[nodiscard]] std::span<const ptx::Operand> operands(std::size_t position) const {
    return instruction_->at(position);
  }
  [[nodiscard]] const ptx::Operand& operand(std::size_t position, std::size_t element = 0) const;
  /// An operand as a value of `type`, cut or padded with zeros to that type's width of slot.
  Slot source(const ptx::Operand& operand, ptx::Type type);
  Slot source(std::size_t position, ptx::Type type) { return source(operand(position), type); }
  Slot source(std::size_t position) { return source(position, type()); }
  /// As source(), but an integer of under 32 bits is extended to 32 by its sign or by zeros.
  Slot extendedSource(std::size_t position, ptx::Type type) { return extend(source(position, type), type); }
  Slot extend(Slot value, ptx::Type type);
  Slot resize(Slot value, bool wide, bool isSigned);
  Slot constant(std::uint64_t value, bool wide = false);
  Slot constant(const Lanes<U32>& values);
  /// The condition code of add.cc and its like.
  [[nodiscard]] Slot carry() const { return Slot::ofRegister(plan_.rows, false); }

  [[nodiscard]] FrameExtent extent(const ptx::Operand& variable) const { return plan_.frame[variable.index]; }
  [[nodiscard]] bool isKernelParameter(const ptx::Operand& operand) const;

  /// Whether a register only ever holds one of the kernel's arguments.
  [[nodiscard]] bool holdsArgument(const ptx::Operand& operand) const {
    return operand.isRegister() && arguments_[operand.index];
  }
  /// A number that tells this register from all others, in any function.
  [[nodiscard]] std::uint64_t identify(const ptx::Operand& reg) const {
    return reinterpret_cast<std::uintptr_t>(routine_.places.data()) ^ std::uint64_t{reg.index} << 44U;
  }

  std::uint32_t nextAccessNumber() { return accesses_++; }

  /// Holds a value until the instruction ends.
  Slot temporary(bool wide);
  Slot apply(const LaneOp& op, Slot a, Slot b = {}, Slot c = {});
  /// Where an action should put a result: it must be as wide as `type`.
  Slot result(std::size_t element, ptx::Type type);
  /// As above, for an action that can fill a register of either width.
  Slot result(std::size_t element);
  /// Gives the instruction's result its value, extended by `type` if the register is wider. Call it last.
  void assign(Slot value, ptx::Type type, std::size_t element = 0);
  void assign(Slot value) { assign(value, type()); }
  void move(Slot target, Slot value);

  template <class Kind>
  void act(Kind action) {
    add(std::make_unique<Kind>(std::move(action)));
  }

 private:
  void findArguments();
  void describePlaces();
  void decodeBlock(ptx::BlockId id);
  void decodeInstruction();
  void leaveBlock(ptx::BlockId id);
  void jump(Op::Kind kind, ptx::BlockId target, Slot condition = {});
  void add(std::unique_ptr<Action> action);
  void emit(Op op);
  Slot addressOf(const ptx::Operand& variable);

  const ptx::Function& function_;
  Linker& linker_;
  bool isKernel_;
  StoragePlan plan_;
  std::vector<bool> arguments_;
  Routine routine_;
  std::map<std::pair<std::uint64_t, bool>, Slot> constants_;
  std::vector<std::size_t> blockStarts_;
  std::vector<std::pair<std::size_t, ptx::BlockId>> jumps_;
  const ptx::Instruction* instruction_ = nullptr;
  ptx::LocationId location_ = 0;
  std::uint32_t nextTemporary_ = 0;
  std::uint32_t accesses_;
};

inline Routine decode(const ptx::Function& function, const ptx::Declaration& declaration, Linker& linker) {
  return Decoder(function, declaration, linker).finish();
}

}  // namespace kernel
}  // namespace memlane::emulator
