// SPDX-License-Identifier: MIT
#include "core/ptx/function.h"

#include <tuple>

namespace memlane::ptx {
namespace {

bool mentionsAny(std::string_view path, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return path.find(part) != std::string_view::npos; });
}

}  // namespace

bool Location::isUsersOwn() const {
  return !file.empty() && !mentionsAny(file, {"/targets/", "/usr/include/", "/cuda/include/"});
}

bool Location::isInLibrary() const {
  return !isUsersOwn() && mentionsAny(file, {"/cub/", "/thrust/", "/cooperative_groups"});
}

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

bool isOrdered(const Instruction& access) {
  constexpr std::string_view kOrderings[] = {"volatile", "relaxed", "acquire", "release", "cv"};
  return std::ranges::any_of(kOrderings, [&](std::string_view ordering) { return access.mnemonic->has(ordering); });
}

bool addsToItself(const Instruction& store, std::span<const Instruction> before) {
  if (before.size() < 2 || store.at(0).empty() || store.at(1).empty() || !store.at(1)[0].isRegister()) return false;
  const Instruction& load = before[before.size() - 2];
  const Instruction& sum = before.back();
  if (!load.is("ld") || load.at(1).empty() || !(sum.is("add") || sum.is("sub")) || !sum.isScalar(2)) return false;
  const auto identity = [](const Operand& operand) {
    return std::tie(operand.kind, operand.index, operand.value, operand.symbol);
  };
  return identity(load.at(1)[0]) == identity(store.at(0)[0]) && identity(sum.operands[0]) == identity(store.at(1)[0]) &&
         (identity(sum.operands[1]) == identity(load.operands[0]) ||
          identity(sum.operands[2]) == identity(load.operands[0]));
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
