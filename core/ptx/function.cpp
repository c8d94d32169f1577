// SPDX-License-Identifier: MIT
#include "core/ptx/function.h"

namespace memlane::ptx {

Instruction Instruction::make(std::string_view name, RegisterId result, std::initializer_list<Operand> sources,
                              LocationId location) {
  Instruction instruction{&ptx::mnemonic(name), {}, location};
  instruction.operands.reserve(sources.size() + 1);
  instruction.operands.push_back({.kind = Operand::Kind::Register, .role = Operand::Role::Result, .index = result});
  for (Operand source : sources) {
    source.role = Operand::Role::Source;
    source.position = instruction.operands.size();
    instruction.operands.push_back(source);
  }
  return instruction;
}

std::span<const Operand> Instruction::at(std::size_t position) const {
  const auto belongs = [&](const Operand& operand) {
    return operand.position == position && operand.role != Operand::Role::Origin;
  };
  const auto first = std::ranges::find_if(operands, belongs);
  return {first, std::find_if_not(first, operands.end(), belongs)};
}

const Operand* Instruction::find(Operand::Role role) const {
  const auto found = std::ranges::find(operands, role, &Operand::role);
  return found == operands.end() ? nullptr : &*found;
}

bool Instruction::isScalar(std::size_t sources) const {
  if (operands.size() != sources + 1 || !operands[0].writesRegister()) return false;
  for (std::size_t i = 1; i <= sources; ++i) {
    if (operands[i].position != i || operands[i].role != Operand::Role::Source) return false;
  }
  return true;
}

RegisterId Function::addRegister(unsigned bits) {
  registerBits.push_back(bits);
  return registerBits.size() - 1;
}

BlockId Function::addBlock() {
  blocks.emplace_back();
  return blocks.size() - 1;
}

std::size_t Function::instructionCount() const {
  std::size_t count = 0;
  for (const BasicBlock& block : blocks) count += block.code.size();
  return count;
}

}  // namespace memlane::ptx
