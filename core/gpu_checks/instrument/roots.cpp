#include "core/gpu_checks/instrument/roots.h"

namespace memlane::gpu_checks {
namespace {

using ptx::Instruction;
using ptx::Operand;

constexpr std::size_t kMostRoots = 8;

/// Without the predicate of a selp.
std::span<const Operand> sourcesOf(const Instruction& upkeep) {
  return std::span(upkeep.operands).subspan(1, std::min<std::size_t>(upkeep.operands.size() - 1, 2));
}

std::optional<Argument> argumentLoadedBy(const Instruction& load, const Operand& result,
                                         const ptx::Function& function) {
  const Operand* address = load.find(Operand::Role::Address);
  if (!load.is("ld") || address == nullptr || address->kind != Operand::Kind::Frame ||
      function.frame[address->index].kind != ptx::FrameVariable::Kind::Parameter) {
    return std::nullopt;
  }
  return Argument{address->index,
                  static_cast<std::uint32_t>(address->value + (&result - load.operands.data()) * sizeof(Address))};
}

}  // namespace

Roots::Roots(const ptx::Function& function, ptx::RegisterId firstAdded)
    : function_(&function), firstAdded_(firstAdded), roots_(function.registerBits.size() - firstAdded) {
  ptx::forEachOperand(function, [&](const Operand& operand) {
    if (operand.symbol != nullptr) variables_[operand.name] = operand.symbol;
  });
  ptx::forEachInstruction(function, [&](const Instruction& instruction) {
    for (const Operand& result : instruction.operands) {
      if (!result.writesRegister()) continue;
      const auto [entry, isNew] = loaded_.try_emplace(result.index, argumentLoadedBy(instruction, result, function));
      if (!isNew) entry->second.reset();
    }
  });
  for (bool changed = true; std::exchange(changed, false);) {
    ptx::forEachInstruction(function, [&](const Instruction& upkeep) {
      if (upkeep.operands.empty() || !isAdded(upkeep.operands[0])) return;
      std::set<Root>& known = roots_[upkeep.operands[0].index - firstAdded_];
      for (const Operand& source : sourcesOf(upkeep)) {
        for (const Root& root : rootsOf(source)) changed |= known.size() < kMostRoots && known.insert(root).second;
      }
    });
  }
}

std::set<Roots::Root> Roots::rootsOf(const Operand& operand) const {
  if (isAdded(operand)) return roots_[operand.index - firstAdded_];
  return {operand.symbol != nullptr ? Root{operand.name, 0}
                                    : Root{{}, operand.isRegister() ? operand.index : firstAdded_}};
}

std::set<Roots::Root> Roots::rootsOf(const Instruction& access) const {
  const Operand* origin = access.find(Operand::Role::Origin);
  return rootsOf(origin != nullptr ? *origin : *access.find(Operand::Role::Address));
}

std::uint32_t Roots::numberOf(const Instruction& access) {
  return numbers_.try_emplace(rootsOf(access), numbers_.size()).first->second;
}

const ptx::Declaration* Roots::variableOf(const Instruction& access) const {
  const std::set<Root> roots = rootsOf(access);
  return roots.size() == 1 && !roots.begin()->first.empty() ? variables_.at(roots.begin()->first) : nullptr;
}

std::vector<Argument> Roots::argumentsOf(const Instruction& access) const {
  std::set<Argument> arguments;
  for (const auto& [variable, id] : rootsOf(access)) {
    const auto found = loaded_.find(id);
    if (!variable.empty() || found == loaded_.end() || !found->second) return {};
    arguments.insert(*found->second);
  }
  return {arguments.begin(), arguments.end()};
}

void Roots::print(const Instruction& upkeep, Code& code) const {
  const std::string result = nameOf(upkeep.operands[0]);
  const auto widen = [&](std::string_view target, const Operand& source) {
    code.widen(target, source, source.isRegister() ? function_->registerBits[source.index] : 64);
  };
  if (sourcesOf(upkeep).size() == 1) return widen(result, upkeep.operands[1]);
  widen("%ml_w0", upkeep.operands[1]);
  widen("%ml_w1", upkeep.operands[2]);
  code.add("{} {}, %ml_w0, %ml_w1{};", upkeep.mnemonic->text, result,
           upkeep.is("selp") ? ", " + (upkeep.operands[3].isRegister() ? nameOf(upkeep.operands[3])
                                                                       : std::to_string(upkeep.operands[3].value))
                             : "");
}

}  // namespace memlane::gpu_checks
