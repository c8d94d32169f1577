// SPDX-License-Identifier: MIT
#include "core/ptx/coalescing.h"

#include <numeric>

#include "core/ptx/liveness.h"

namespace memlane::ptx {
namespace {

bool isCopy(const Instruction& instruction) {
  return instruction.isMove() && instruction.operands[1].isRegister() && !instruction.operands[1].negated;
}

/// Moves the stretches of `from` into `into`, unless they overlap.
bool absorb(std::vector<Stretch>& into, std::vector<Stretch>& from) {
  std::vector<Stretch> both(into.size() + from.size());
  std::ranges::merge(into, from, both.begin());
  const auto overlap = [](const Stretch& earlier, const Stretch& later) { return later.begin < earlier.end; };
  if (std::ranges::adjacent_find(both, overlap) != both.end()) return false;
  into = std::move(both);
  from = {};
  return true;
}

}  // namespace

void coalesceRegisters(Function& function) {
  std::vector<std::vector<Stretch>> stretches = liveStretches(function);
  std::vector<RegisterId> joinedTo(stretches.size());
  std::iota(joinedTo.begin(), joinedTo.end(), 0);
  const auto standIn = [&](RegisterId id) {
    while (joinedTo[id] != id) id = joinedTo[id] = joinedTo[joinedTo[id]];
    return id;
  };
  forEachInstruction(function, [&](const Instruction& instruction) {
    if (!isCopy(instruction)) return;
    const RegisterId target = standIn(instruction.operands[0].index);
    const RegisterId source = standIn(instruction.operands[1].index);
    if (target == source || function.registerBits[target] != function.registerBits[source]) return;
    if (absorb(stretches[target], stretches[source])) joinedTo[source] = target;
  });
  forEachOperand(function, [&](Operand& operand) {
    if (operand.isRegister()) operand.index = standIn(operand.index);
  });
  for (BasicBlock& block : function.blocks) {
    std::erase_if(block.code, [](const Instruction& instruction) {
      return isCopy(instruction) && instruction.operands[0].index == instruction.operands[1].index;
    });
  }
}

}  // namespace memlane::ptx
