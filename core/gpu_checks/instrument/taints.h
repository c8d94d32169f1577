// Follows values that may never have been written through a function's registers; protocol.h describes a taint.
#pragma once

#include "core/gpu_checks/instrument/code.h"

namespace memlane::gpu_checks {

class Taints {
 public:
  explicit Taints(const ptx::Function& function);

  /// Declares the registers of the taints, and clears them.
  void declare(Code& code) const;

  [[nodiscard]] bool mayHave(const ptx::Operand& operand) const { return sortOf(operand) != Sort::Clean; }
  /// Whether such a value would be more than a copy.
  [[nodiscard]] bool isComputed(const ptx::Operand& operand) const { return sortOf(operand) == Sort::Computed; }
  /// The register that holds its taint, or "0".
  [[nodiscard]] std::string of(const ptx::Operand& operand) const;

  /// Reports the loads that a value came from, if it is tainted.
  void use(const ptx::Operand& operand, Code& code) const;
  /// Gives the results of an instruction their taints, before it runs. Those of a load get none here.
  void follow(const ptx::Instruction& instruction, Code& code) const;

 private:
  enum class Sort : std::uint8_t { Clean, Copy, Computed };

  [[nodiscard]] Sort sortOf(const ptx::Operand& operand) const;
  [[nodiscard]] Sort resultOf(const ptx::Instruction& instruction) const;
  void combine(const ptx::Instruction& instruction, Code& code) const;
  void excuseAbsorbed(const ptx::Instruction& instruction, bool byTrue, Code& code) const;

  const ptx::Function* function_;
  std::vector<Sort> sorts_;
};

}  // namespace memlane::gpu_checks
