// Which of a function's pointers each address may derive from.
#pragma once

#include <map>
#include <set>

#include "core/gpu_checks/description.h"
#include "core/gpu_checks/instrument/code.h"

namespace memlane::gpu_checks {

/// Follows the instructions that addOrigins has put into a function.
class Roots {
 public:
  /// Registers from `firstAdded` on are those that hold origins.
  Roots(const ptx::Function& function, ptx::RegisterId firstAdded);

  /// The same for two accesses if they may derive from the same pointers, and so will mostly go to the same block.
  std::uint32_t numberOf(const ptx::Instruction& access);
  /// The variable that an access surely derives from, or null.
  [[nodiscard]] const ptx::Declaration* variableOf(const ptx::Instruction& access) const;

  /// The arguments that an access derives from; empty if it may derive from anything else.
  [[nodiscard]] std::vector<Argument> argumentsOf(const ptx::Instruction& access) const;

  /// Writes out one of those instructions.
  void print(const ptx::Instruction& upkeep, Code& code) const;

 private:
  /// A variable, or the register that a pointer was loaded into.
  using Root = std::pair<std::string_view, ptx::RegisterId>;

  [[nodiscard]] bool isAdded(const ptx::Operand& operand) const {
    return operand.isRegister() && operand.index >= firstAdded_;
  }
  [[nodiscard]] std::set<Root> rootsOf(const ptx::Operand& operand) const;
  [[nodiscard]] std::set<Root> rootsOf(const ptx::Instruction& access) const;

  const ptx::Function* function_;
  ptx::RegisterId firstAdded_;
  std::vector<std::set<Root>> roots_;  ///< by added register
  std::map<std::string_view, const ptx::Declaration*> variables_;
  std::map<ptx::RegisterId, std::optional<Argument>> loaded_;  ///< what is written to each register
  std::map<std::set<Root>, std::uint32_t> numbers_;
};

}  // namespace memlane::gpu_checks
