// SPDX-License-Identifier: MIT
#include "core/ptx/inlining.h"

#include <optional>
#include <utility>

namespace memlane::ptx {
namespace {

/// The caller's variables that stand for the callee's returned ones and parameters; nothing if they do not match.
std::optional<std::vector<std::uint32_t>> passedVariables(const Instruction& call, const Function& callee) {
  std::vector<std::uint32_t> passed;
  for (const auto& [kind, position] :
       {std::pair(FrameVariable::Kind::Returned, 0), {FrameVariable::Kind::Parameter, 2}}) {
    if (std::ranges::count(callee.frame, kind, &FrameVariable::kind) != std::ssize(call.at(position))) return {};
    for (const Operand& operand : call.at(position)) {
      if (operand.kind != Operand::Kind::Frame) return std::nullopt;
      passed.push_back(operand.index);
    }
  }
  return passed;
}

class Inliner {
 public:
  explicit Inliner(Function& caller) : caller_(caller) {
    for (const FrameVariable& variable : caller.frame) {
      ownDepth_ = std::max(ownDepth_, variable.depth + 1);
      nextScope_ = std::max(nextScope_, variable.scope + 1);
    }
  }

  /// Lets `from` go on into a copy of `callee`, and returns the empty block that the copy returns to.
  BlockId insert(BlockId from, const Function& callee, std::vector<std::uint32_t> variables, LocationId call) {
    addVariables(callee, variables);
    const RegisterId firstRegister = caller_.registerBits.size();
    caller_.registerBits.insert(caller_.registerBits.end(), callee.registerBits.begin(), callee.registerBits.end());
    locations_.assign(callee.locations.size(), std::nullopt);
    locations_[0] = call;

    const BlockId first = caller_.blocks.size();
    const BlockId after = first + callee.blocks.size();
    caller_.blocks[from].successors = {first};
    for (BasicBlock block : callee.blocks) {
      for (BlockId& successor : block.successors) successor += first;
      if (block.successors.empty()) block.successors = {after};
      block.end = copyLocation(callee, block.end);
      for (Instruction& instruction : block.code) {
        instruction.location = copyLocation(callee, instruction.location);
        for (Operand& operand : instruction.operands) {
          if (operand.isRegister()) operand.index += firstRegister;
          if (operand.kind == Operand::Kind::Frame) operand.index = variables[operand.index];
        }
      }
      caller_.blocks.push_back(std::move(block));
    }
    return caller_.addBlock();
  }

 private:
  void addVariables(const Function& callee, std::vector<std::uint32_t>& variables) {
    const std::uint32_t firstScope = nextScope_;
    for (std::size_t index = variables.size(); index < callee.frame.size(); ++index) {
      FrameVariable variable = callee.frame[index];
      variable.depth += ownDepth_;
      variable.scope += firstScope;
      nextScope_ = std::max(nextScope_, variable.scope + 1);
      variables.push_back(caller_.frame.size());
      caller_.frame.push_back(variable);
    }
  }

  LocationId copyLocation(const Function& callee, LocationId id) {
    if (!locations_[id]) {
      Location location = callee.locations[id];
      location.inlinedAt = copyLocation(callee, location.inlinedAt);
      locations_[id] = caller_.locations.size();
      caller_.locations.push_back(location);
    }
    return *locations_[id];
  }

  Function& caller_;
  std::uint32_t ownDepth_ = 0;
  std::uint32_t nextScope_ = 0;
  std::vector<std::optional<LocationId>> locations_;  ///< the caller's id for each of the callee's
};

}  // namespace

void inlineCalls(Function& caller, const std::function<const Function*(const Declaration& callee)>& bodyFor) {
  Inliner inliner(caller);
  const BlockId ownBlocks = caller.blocks.size();
  for (BlockId id = 0; id < ownBlocks; ++id) {
    BasicBlock original = std::exchange(caller.blocks[id], {});
    BlockId current = id;
    for (Instruction& instruction : original.code) {
      const bool direct =
          instruction.is("call") && !instruction.at(1).empty() && instruction.at(1)[0].symbol != nullptr;
      const Function* callee = direct ? bodyFor(*instruction.at(1)[0].symbol) : nullptr;
      if (auto passed = callee != nullptr ? passedVariables(instruction, *callee) : std::nullopt) {
        current = inliner.insert(current, *callee, std::move(*passed), instruction.location);
      } else {
        caller.blocks[current].code.push_back(std::move(instruction));
      }
    }
    caller.blocks[current].successors = std::move(original.successors);
    caller.blocks[current].end = original.end;
  }
}

}  // namespace memlane::ptx
