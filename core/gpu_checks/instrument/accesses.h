// Which instructions touch memory, and how.
#pragma once

#include "core/gpu_checks/protocol.h"
#include "core/ptx/function.h"

namespace memlane::gpu_checks {

/// A load, store or atomic that can be checked.
struct MemoryInstruction {
  Space space = Space::Generic;
  Use use = Use::Read;
  std::uint32_t elementSize = 0;
  std::span<const ptx::Operand> elements;  ///< loaded or stored; for an atomic, its operand
  const ptx::Operand* address = nullptr;
  bool isAtomic = false;
  /// Threads may communicate through it: it is volatile, an exchange, or the like.
  bool synchronizes = false;

  [[nodiscard]] std::uint32_t size() const { return elementSize * elements.size(); }
  [[nodiscard]] bool isStore() const { return !isAtomic && use != Use::Read; }
};

/// None for other instructions, and for those that go to parameters or local memory.
std::optional<MemoryInstruction> asMemoryInstruction(const ptx::Instruction& instruction);

/// Whether it may write global or shared memory in a way that is not checked.
bool touchesMemoryUnseen(const ptx::Instruction& instruction);

enum class Barrier : std::uint8_t {
  None,
  Whole,    ///< of all the block's threads
  Partial,  ///< of some of them, or a fence
};

Barrier barrierOf(const ptx::Instruction& instruction);

/// Null unless it is a direct call.
const ptx::Declaration* calleeOf(const ptx::Instruction& instruction);

/// A trap, or the call that reports a failed assertion.
bool givesUp(const ptx::Instruction& instruction);
/// The text of the condition, for the call at the end of `code` that reports a failed assertion.
std::string conditionOf(std::span<const ptx::Instruction> code);

}  // namespace memlane::gpu_checks
