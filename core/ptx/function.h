// SPDX-License-Identifier: MIT
// A function's body as a graph of blocks, with every name resolved. A guarded instruction is a block of its own.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "core/ptx/mnemonic.h"

namespace memlane::ptx {

struct Declaration;

using RegisterId = std::uint32_t;
using BlockId = std::uint32_t;
using LocationId = std::uint32_t;  ///< 0 for none

struct Location {
  std::string_view file;
  std::uint32_t line = 0;
  std::uint32_t column = 0;
  LocationId inlinedAt = 0;  ///< always a lower id

  /// False for the toolkit's and the system's headers.
  [[nodiscard]] bool isUsersOwn() const;
  /// In CUB, Thrust or cooperative groups, which order their accesses to shared memory in ways of their own.
  [[nodiscard]] bool isInLibrary() const;
};

struct Operand {
  enum class Kind : std::uint8_t {
    Immediate,  ///< the bits in `value`
    Register,   ///< register `index`; as an address, plus `value`
    Frame,      ///< the address of frame variable `index`, plus `value`
    Symbol,     ///< the address of `symbol`, plus `value`
    Special,    ///< the register that `special` names, such as %tid.x
    Sink,       ///< a result that is thrown away
  };
  enum class Role : std::uint8_t {
    Source,
    Result,
    Address,  ///< written in brackets
    Origin,   ///< the pointer that the address at the same position was derived from (origins.h)
  };

  Kind kind = Kind::Immediate;
  Role role = Role::Source;
  bool negated = false;       ///< "!p"
  std::uint8_t position = 0;  ///< among the commas; the elements of "{a, b}" and "d|p" share one
  std::uint32_t index = 0;
  std::uint64_t value = 0;
  const Declaration* symbol = nullptr;
  const Mnemonic* special = nullptr;
  std::string_view name;  ///< of a register or variable, as written; empty if a pass made it

  static Operand immediate(std::uint64_t bits) { return {.value = bits}; }
  static Operand ofRegister(RegisterId id) { return {.kind = Kind::Register, .index = id}; }

  [[nodiscard]] bool isRegister() const { return kind == Kind::Register; }
  [[nodiscard]] bool isImmediate() const { return kind == Kind::Immediate; }
  [[nodiscard]] bool isVariable() const { return kind == Kind::Frame || kind == Kind::Symbol; }
  [[nodiscard]] bool readsRegister() const { return isRegister() && role != Role::Result; }
  [[nodiscard]] bool writesRegister() const { return isRegister() && role == Role::Result; }
};

/// Results come first, and origins last. A call has the callee at position 1, between its returned and passed
/// frame variables, which all count as sources.
struct Instruction {
  const Mnemonic* mnemonic = nullptr;
  std::vector<Operand> operands;
  LocationId location = 0;
  /// As written, with its ';'. For the branch that a guard stands for, the empty text before that guard.
  std::string_view text;
  std::string_view guard;  ///< as written before `text`: "@!%p1"

  /// An instruction with one result.
  static Instruction make(std::string_view name, RegisterId result, std::initializer_list<Operand> sources,
                          LocationId location);

  [[nodiscard]] bool is(std::string_view opcode) const { return mnemonic->opcode == opcode; }
  /// The operands at a position, without their origin.
  [[nodiscard]] std::span<const Operand> at(std::size_t position) const;
  [[nodiscard]] const Operand* find(Operand::Role role) const;
  /// True for one register as the result, and then `sources` operands that are neither vectors nor addresses.
  [[nodiscard]] bool isScalar(std::size_t sources) const;
  [[nodiscard]] bool isMove() const { return is("mov") && isScalar(1); }
};

/// With no successor it returns. With two it ends in a `bra` whose operand picks the first.
struct BasicBlock {
  std::vector<Instruction> code;
  std::vector<BlockId> successors;
  LocationId end = 0;  ///< where it is left
};

/// A .local or .param variable.
struct FrameVariable {
  enum class Kind : std::uint8_t { Parameter, Returned, Local };
  std::string_view name;
  Kind kind = Kind::Local;
  std::uint64_t size = 0;
  std::uint32_t alignment = 1;
  /// Variables of different scopes at the same depth are never in use together.
  std::uint32_t scope = 0;
  std::uint32_t depth = 0;
  bool alignedPair = false;  ///< known to be a float2, int2 or uint2
};

struct Function {
  std::vector<BasicBlock> blocks;          ///< starts at the first, to which nothing jumps
  std::vector<std::uint8_t> registerBits;  ///< by RegisterId; 1 for a predicate
  std::vector<FrameVariable> frame;        ///< returned variables, then parameters, then the rest
  std::vector<Location> locations{1};      ///< by LocationId

  RegisterId addRegister(unsigned bits);
  BlockId addBlock();
  [[nodiscard]] std::size_t instructionCount() const;
};

/// Whether a load or store is volatile, or has other semantics that let threads communicate by it.
bool isOrdered(const Instruction& access);
/// Whether `store` comes straight after a sum, and that after a load from the same address.
bool addsToItself(const Instruction& store, std::span<const Instruction> before);

template <class AnyFunction, class Visit>
void forEachInstruction(AnyFunction& function, Visit visit) {
  for (auto& block : function.blocks) {
    for (auto& instruction : block.code) visit(instruction);
  }
}

template <class AnyFunction, class Visit>
void forEachOperand(AnyFunction& function, Visit visit) {
  forEachInstruction(function, [&](auto& instruction) {
    for (auto& operand : instruction.operands) visit(operand);
  });
}

/// Replaces each instruction by whatever `rewrite(instruction, code)` appends to `code`.
template <class Rewrite>
void rewriteInstructions(Function& function, Rewrite rewrite) {
  for (BasicBlock& block : function.blocks) {
    std::vector<Instruction> code;
    code.reserve(block.code.size());
    for (Instruction& instruction : block.code) rewrite(std::move(instruction), code);
    block.code = std::move(code);
  }
}

}  // namespace memlane::ptx
