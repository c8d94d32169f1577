// SPDX-License-Identifier: MIT
#include "core/ptx/fusion.h"

#include <string>

#include "core/ptx/liveness.h"
#include "core/ptx/simplify.h"

namespace memlane::ptx {
namespace {

/// Walks a function, and knows which instruction made each register for as long as it could be done again.
class Producers {
 public:
  explicit Producers(Function& function)
      : function_(function), lifetimes_(lifetimes(function)), made_(lifetimes_.size()), writtenAt_(made_.size()) {}

  /// `fuse(instruction, code)` may change the instruction, and may append others to go before it.
  template <class Fuse>
  void rewrite(Fuse fuse) {
    for (BasicBlock& block : function_.blocks) {
      blockStart_ = ++clock_;
      std::vector<Instruction> code;
      for (Instruction& instruction : block.code) {
        if (instruction.isScalar(2)) fuse(instruction, code);
        remember(instruction);
        code.push_back(std::move(instruction));
      }
      block.code = std::move(code);
    }
  }

  /// The instruction called `name` that made `operand`, if its sources still hold the same values.
  [[nodiscard]] const Instruction* of(const Operand& operand, std::string_view name) const {
    if (!operand.isRegister() || !made_[operand.index] || made_[operand.index]->mnemonic->text != name) return nullptr;
    const Instruction& producer = *made_[operand.index];
    const std::uint64_t madeAt = writtenAt_[operand.index];
    const bool holds = std::ranges::all_of(producer.operands, [&](const Operand& part) {
      if (!part.isRegister()) return true;
      if (madeAt >= blockStart_) return part.role == Operand::Role::Result || writtenAt_[part.index] < madeAt;
      return lifetimes_[part.index].stable();
    });
    return holds ? &producer : nullptr;
  }

  /// As of(), but only if nothing else needs the result, so that fusing saves an instruction.
  [[nodiscard]] const Instruction* soleUseOf(const Operand& operand, std::string_view name) const {
    return operand.isRegister() && lifetimes_[operand.index].reads == 1 ? of(operand, name) : nullptr;
  }

 private:
  void remember(const Instruction& instruction) {
    ++clock_;
    const bool useful = instruction.is("mul")
                            ? instruction.isScalar(2)
                            : (instruction.is("cvt") || instruction.is("neg")) && instruction.isScalar(1);
    for (const Operand& operand : instruction.operands) {
      if (!operand.writesRegister()) continue;
      writtenAt_[operand.index] = clock_;
      made_[operand.index] = useful ? std::optional(instruction) : std::nullopt;
    }
  }

  Function& function_;
  std::vector<Lifetime> lifetimes_;
  std::vector<std::optional<Instruction>> made_;
  std::vector<std::uint64_t> writtenAt_;
  std::uint64_t clock_ = 0;
  std::uint64_t blockStart_ = 0;
};

void replace(Instruction& instruction, std::string_view name, std::initializer_list<Operand> sources) {
  instruction = Instruction::make(name, instruction.operands[0].index, sources, instruction.location);
}

bool isContractibleSum(const Instruction& instruction) {
  const Mnemonic& name = *instruction.mnemonic;
  return (instruction.is("add") || instruction.is("sub")) && instruction.isScalar(2) && name.type().isFloat() &&
         name.modifiers.size() == (name.has("ftz") ? 1 : 0);
}

std::string suffixOf(const Instruction& instruction) {
  return std::string(instruction.mnemonic->text.substr(instruction.mnemonic->opcode.size()));
}

/// -x + y becomes y - x.
void absorbNegation(const Producers& producers, Instruction& sum) {
  for (const std::size_t side : {1, 2}) {
    const Instruction* negation = sum.is("add") ? producers.of(sum.operands[side], "neg" + suffixOf(sum)) : nullptr;
    if (negation != nullptr) replace(sum, "sub" + suffixOf(sum), {sum.operands[3 - side], negation->operands[1]});
  }
}

/// A product that is needed for its own sake is not fused into sums as well.
std::vector<bool> neededBeyondSums(const Function& function) {
  std::vector<bool> needed(function.registerBits.size());
  forEachInstruction(function, [&](const Instruction& instruction) {
    if (isContractibleSum(instruction)) return;
    for (const Operand& operand : instruction.operands) {
      if (operand.readsRegister()) needed[operand.index] = true;
    }
  });
  return needed;
}

void contract(Function& function, const Producers& producers, const std::vector<bool>& kept, Instruction& sum,
              std::vector<Instruction>& code) {
  const Mnemonic& name = *sum.mnemonic;
  const std::string suffix = suffixOf(sum);
  const auto negated = [&](const Operand& operand) {
    const RegisterId result = function.addRegister(name.type().bits);
    code.push_back(Instruction::make("neg" + suffix, result, {operand}, sum.location));
    return Operand::ofRegister(result);
  };
  for (const std::size_t side : {1, 2}) {
    const Instruction* product = producers.of(sum.operands[side], "mul" + suffix);
    if (product == nullptr || kept[sum.operands[side].index]) continue;
    if (!product->operands[1].isRegister() && !product->operands[2].isRegister()) continue;  // a constant
    Operand factor = product->operands[1];
    Operand addend = sum.operands[3 - side];
    if (sum.is("sub")) (side == 1 ? addend : factor) = negated(side == 1 ? addend : factor);
    replace(sum, "fma.rn" + suffix, {factor, product->operands[2], addend});
    return;
  }
}

void fuseScaling(const Producers& producers, Instruction& scaling) {
  const Operand& amount = scaling.operands[2];
  const bool shift = scaling.is("shl");
  if (!amount.isImmediate() || amount.value >= (shift ? 31U : 1U << 31U)) return;
  const Operand factor = Operand::immediate(shift ? 1U << amount.value : amount.value);
  if (const Instruction* index = producers.of(scaling.operands[1], "cvt.s64.s32")) {
    replace(scaling, "mul.wide.s32", {index->operands[1], factor});
  } else if (const Instruction* unsignedIndex = producers.of(scaling.operands[1], "cvt.u64.u32")) {
    replace(scaling, "mul.wide.u32", {unsignedIndex->operands[1], factor});
  }
}

void fuseSum(const Producers& producers, Instruction& sum) {
  for (const std::size_t side : {1, 2}) {
    for (const std::string_view name : {"mul.lo.s32", "mul.wide.s32", "mul.wide.u32"}) {
      if (const Instruction* product = producers.soleUseOf(sum.operands[side], name)) {
        replace(sum, "mad" + std::string(name.substr(3)),
                {product->operands[1], product->operands[2], sum.operands[3 - side]});
        return;
      }
    }
  }
}

}  // namespace

void contractFloatProducts(Function& function) {
  Producers negations(function);
  negations.rewrite([&](Instruction& instruction, std::vector<Instruction>& /*code*/) {
    if (isContractibleSum(instruction)) absorbNegation(negations, instruction);
  });
  simplify(function);
  const std::vector<bool> kept = neededBeyondSums(function);
  Producers products(function);
  products.rewrite([&](Instruction& instruction, std::vector<Instruction>& code) {
    if (isContractibleSum(instruction)) contract(function, products, kept, instruction, code);
  });
}

void fuseIndexArithmetic(Function& function) {
  Producers producers(function);
  producers.rewrite([&](Instruction& instruction, std::vector<Instruction>& /*code*/) {
    const std::string_view name = instruction.mnemonic->text;
    if (name == "shl.b64" || name == "mul.lo.s64") fuseScaling(producers, instruction);
    if (name == "add.s32" || name == "add.s64") fuseSum(producers, instruction);
  });
}

}  // namespace memlane::ptx
