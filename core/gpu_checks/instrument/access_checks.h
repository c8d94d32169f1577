// The calls of hooks that go with one load, store or atomic.
#pragma once

#include "core/gpu_checks/instrument/survey.h"
#include "core/gpu_checks/instrument/taints.h"

namespace memlane::gpu_checks {

/// A function remembers this many rows of the table of blocks, in %ml_row0....
inline constexpr std::uint32_t kRememberedRows = 16;

/// Works out the fields of a SharedVariable, for a hook. `index` may be kUnknownVariable.
std::vector<Value> sharedVariable(const Survey& survey, std::uint32_t index, Code& code);

struct CheckedAccess {
  const Survey& survey;
  const ptx::Function& function;
  const Taints& taints;
  const ptx::Instruction& instruction;
  MemoryInstruction memory;
  Access bits{};
  std::uint32_t root = 0;
  const ptx::Declaration* variable = nullptr;  ///< the one that it surely derives from
  std::optional<std::uint32_t> pointer;        ///< its index in Launch::pointers

  /// Writes the checks, and the instruction.
  void write(Code& code) const;
};

}  // namespace memlane::gpu_checks
