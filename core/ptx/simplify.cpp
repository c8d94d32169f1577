// SPDX-License-Identifier: MIT
#include "core/ptx/simplify.h"

#include <functional>
#include <ranges>
#include <utility>

#include "core/ptx/control_flow.h"
#include "core/ptx/declaration.h"
#include "core/ptx/liveness.h"

namespace memlane::ptx {
namespace {

using Kind = Operand::Kind;

constexpr std::uint32_t kNone = ~std::uint32_t{0};

std::uint64_t truncated(std::uint64_t value, unsigned bits) {
  return bits >= 64 ? value : value & ((std::uint64_t{1} << bits) - 1);
}

std::uint64_t extended(std::uint64_t value, Type type) {
  const std::uint64_t sign = type.isSigned() ? std::uint64_t{1} << (type.bits - 1U) : 0;
  return (truncated(value, type.bits) ^ sign) - sign;
}

/// Addresses in these spaces fit in 32 bits.
bool hasShortAddress(const Operand& operand) {
  return operand.kind == Kind::Frame ||
         (operand.kind == Kind::Symbol && operand.symbol->kind == Declaration::Kind::Shared);
}

std::optional<Operand> foldConversion(const Mnemonic& name, const Operand& source) {
  if (!name.modifiers.empty() || !name.type(1).isInteger()) return std::nullopt;
  if (source.isImmediate()) return Operand::immediate(extended(extended(source.value, name.type(1)), name.type()));
  if (hasShortAddress(source) && name.type().bits >= 32 && name.type(1).bits >= 32) return source;
  return std::nullopt;
}

std::optional<Operand> foldArithmetic(const Instruction& instruction) {
  Operand a = instruction.operands[1];
  Operand b = instruction.operands[2];
  const Mnemonic& name = *instruction.mnemonic;
  if (instruction.is("add") && a.isImmediate()) std::swap(a, b);
  if (!b.isImmediate() || name.modifiers.size() != (instruction.is("mul") && name.has("lo") ? 1 : 0)) {
    return std::nullopt;
  }
  if (instruction.is("add") && (a.isImmediate() || a.isVariable() || b.value == 0)) {
    a.value += extended(b.value, {Type::Kind::Signed, name.type().bits});
    return a;
  }
  if (!a.isImmediate()) return std::nullopt;
  if (instruction.is("sub")) return Operand::immediate(a.value - b.value);
  if (instruction.is("mul")) return Operand::immediate(a.value * b.value);
  if (instruction.is("or")) return Operand::immediate(a.value | b.value);
  if (instruction.is("shl") && b.value < 64) return Operand::immediate(a.value << b.value);
  return std::nullopt;
}

/// What the instruction's result is equal to, if that is one operand.
std::optional<Operand> fold(const Instruction& instruction) {
  if (instruction.isMove()) {
    const Operand& source = instruction.operands[1];
    return source.kind == Kind::Special || source.kind == Kind::Sink ? std::nullopt : std::optional(source);
  }
  if (instruction.is("not") && instruction.isScalar(1) && instruction.mnemonic->type().bits == 1) {
    Operand source = instruction.operands[1];
    source.negated = !source.negated;
    return source.isRegister() || source.isImmediate() ? std::optional(source) : std::nullopt;
  }
  if (!instruction.mnemonic->type().isInteger()) return std::nullopt;
  if (instruction.is("cvt") && instruction.isScalar(1)) {
    return foldConversion(*instruction.mnemonic, instruction.operands[1]);
  }
  return instruction.isScalar(2) ? foldArithmetic(instruction) : std::nullopt;
}

class Propagation {
 public:
  explicit Propagation(Function& function)
      : function_(function), lifetimes_(lifetimes(function)), facts_(lifetimes_.size()) {}

  void run() {
    for (; block_ < function_.blocks.size(); ++block_) {
      BasicBlock& block = function_.blocks[block_];
      for (Instruction& instruction : block.code) visit(instruction);
      if (block.successors.size() == 2) foldBranch(block);
    }
  }

 private:
  struct Fact {
    std::optional<Operand> equals;
    BlockId onlyIn = kNone;           ///< unless it holds everywhere
    std::uint32_t sourceVersion = 0;  ///< of the register that it equals
    std::uint32_t version = 0;        ///< counts the writes passed so far
  };

  void visit(Instruction& instruction) {
    for (Operand& operand : instruction.operands) {
      if (operand.readsRegister()) substitute(operand);
    }
    std::optional<Operand> value = fold(instruction);
    const std::uint32_t sourceVersion = value && value->isRegister() ? facts_[value->index].version : 0;
    for (const Operand& operand : instruction.operands) {
      if (operand.writesRegister()) facts_[operand.index] = {.version = facts_[operand.index].version + 1};
    }
    if (!value) return;
    const RegisterId result = instruction.operands[0].index;
    const unsigned bits = function_.registerBits[result];
    if (value->isImmediate()) {
      value = Operand::immediate(bits == 1 ? (value->value != 0) != value->negated : truncated(value->value, bits));
    }
    if (!instruction.isMove() && bits > 1) {
      instruction = Instruction::make(bits == 64 ? "mov.b64" : "mov.b32", result, {*value}, instruction.location);
    }
    const bool everywhere = lifetimes_[result].stable() && (!value->isRegister() || lifetimes_[value->index].stable());
    facts_[result] = {value, everywhere ? kNone : block_, sourceVersion, facts_[result].version};
  }

  void substitute(Operand& operand) const {
    const Fact& fact = facts_[operand.index];
    if (!fact.equals || (fact.onlyIn != kNone && fact.onlyIn != block_)) return;
    if (fact.equals->isRegister() && facts_[fact.equals->index].version != fact.sourceVersion) return;
    Operand replacement = *fact.equals;
    replacement.role = operand.role;
    replacement.position = operand.position;
    replacement.value += operand.value;
    replacement.negated ^= operand.negated;
    operand = replacement;
  }

  static void foldBranch(BasicBlock& block) {
    Operand& condition = block.code.back().operands[0];
    if (std::exchange(condition.negated, false)) std::swap(block.successors[0], block.successors[1]);
    if (!condition.isImmediate()) return;
    block.successors = {block.successors[condition.value != 0 ? 0 : 1]};
    block.code.pop_back();
  }

  Function& function_;
  std::vector<Lifetime> lifetimes_;
  std::vector<Fact> facts_;
  BlockId block_ = 0;
};

bool isRemovable(const Instruction& instruction) {
  if (instruction.operands.empty()) return false;  // it could not be read
  return instruction.mnemonic->pure || (instruction.is("ld") && instruction.mnemonic->has("param"));
}

/// Removes copies that the same block overwrites before anything reads them.
void removeOverwritten(Function& function) {
  std::vector<BlockId> overwrittenIn(function.registerBits.size(), kNone);
  for (BlockId id = 0; id < function.blocks.size(); ++id) {
    std::vector<Instruction>& code = function.blocks[id].code;
    for (Instruction& instruction : std::views::reverse(code)) {
      if (instruction.isMove() && overwrittenIn[instruction.operands[0].index] == id) {
        instruction.mnemonic = nullptr;
        continue;
      }
      for (const Operand& operand : instruction.operands) {
        if (operand.isRegister()) overwrittenIn[operand.index] = operand.writesRegister() ? id : kNone;
      }
    }
    std::erase_if(code, [](const Instruction& instruction) { return instruction.mnemonic == nullptr; });
  }
}

void removeUnusedInstructions(Function& function) {
  std::vector<bool> needed(function.registerBits.size());
  const auto isNeeded = [&](const Instruction& instruction) {
    return !isRemovable(instruction) || std::ranges::any_of(instruction.operands, [&](const Operand& operand) {
      return operand.writesRegister() && needed[operand.index];
    });
  };
  std::vector<const Instruction*> doubtful;
  forEachInstruction(function, [&](const Instruction& instruction) { doubtful.push_back(&instruction); });
  std::ranges::reverse(doubtful);
  const auto keep = [&](const Instruction* instruction) {
    if (!isNeeded(*instruction)) return false;
    for (const Operand& operand : instruction->operands) {
      if (operand.readsRegister()) needed[operand.index] = true;
    }
    return true;
  };
  while (std::erase_if(doubtful, keep) > 0) {
  }
  for (BasicBlock& block : function.blocks) std::erase_if(block.code, std::not_fn(isNeeded));
  forEachOperand(function, [&](Operand& operand) {
    if (operand.writesRegister() && !needed[operand.index]) operand.kind = Kind::Sink;
  });
}

/// Keeps the items that operands of `kind` refer to, and the first `fixed` in any case.
template <class Item>
void renumber(Function& function, Kind kind, std::vector<Item>& items, std::size_t fixed) {
  std::vector<Item> kept(items.begin(), items.begin() + fixed);
  std::vector<std::uint32_t> renamed(items.size(), kNone);
  forEachOperand(function, [&](Operand& operand) {
    if (operand.kind != kind || operand.index < fixed) return;
    if (renamed[operand.index] == kNone) {
      renamed[operand.index] = kept.size();
      kept.push_back(items[operand.index]);
    }
    operand.index = renamed[operand.index];
  });
  items = std::move(kept);
}

}  // namespace

void simplify(Function& function) {
  tidyBlocks(function);
  Propagation(function).run();
  removeOverwritten(function);
  removeUnusedInstructions(function);
  tidyBlocks(function);
  renumber(function, Kind::Register, function.registerBits, 0);
  const auto isPassed = [](const FrameVariable& variable) { return variable.kind != FrameVariable::Kind::Local; };
  renumber(function, Kind::Frame, function.frame, std::ranges::count_if(function.frame, isPassed));
}

}  // namespace memlane::ptx
