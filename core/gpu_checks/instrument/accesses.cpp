#include "core/gpu_checks/instrument/accesses.h"

#include <bit>
#include <ranges>

#include "core/ptx/declaration.h"

namespace memlane::gpu_checks {
namespace {

using ptx::Instruction;
using ptx::Operand;
using Kind = ptx::Declaration::Kind;

constexpr std::uint32_t kLargestAccess = 16;

bool hasAny(const Instruction& instruction, std::initializer_list<std::string_view> modifiers) {
  return std::ranges::any_of(modifiers, [&](std::string_view modifier) { return instruction.mnemonic->has(modifier); });
}

bool isAny(const Instruction& instruction, std::initializer_list<std::string_view> opcodes) {
  return std::ranges::count(opcodes, instruction.mnemonic->opcode) > 0;
}

bool isPrivate(const Instruction& instruction) {
  const Operand* address = instruction.find(Operand::Role::Address);
  return hasAny(instruction, {"local", "param"}) || (address != nullptr && address->kind == Operand::Kind::Frame);
}

Space spaceOf(const Instruction& instruction, const Operand& address) {
  const auto names = [&](Kind kind) { return address.symbol != nullptr && address.symbol->kind == kind; };
  if (instruction.mnemonic->has("shared") || names(Kind::Shared)) return Space::Shared;
  if (instruction.mnemonic->has("const") || names(Kind::Constant)) return Space::Constant;
  return instruction.mnemonic->has("global") || names(Kind::Global) ? Space::Global : Space::Generic;
}

Use useOf(const Instruction& instruction) {
  if (isAny(instruction, {"ld", "ldu"})) return Use::Read;
  if (instruction.is("st") || instruction.mnemonic->has("exch")) return Use::Write;
  return hasAny(instruction, {"add", "inc", "dec", "xor"}) ? Use::Accumulate : Use::Refine;
}

}  // namespace

std::optional<MemoryInstruction> asMemoryInstruction(const Instruction& instruction) {
  const Operand* address = instruction.find(Operand::Role::Address);
  if (!isAny(instruction, {"ld", "ldu", "st", "atom", "red"}) || address == nullptr || isPrivate(instruction) ||
      hasAny(instruction, {"async", "bulk"})) {
    return std::nullopt;
  }
  const Use use = useOf(instruction);
  const bool isAtomic = isAny(instruction, {"atom", "red"});
  const MemoryInstruction access{
      .space = spaceOf(instruction, *address),
      .use = use,
      .elementSize = instruction.mnemonic->type().bytes(),
      .elements = instruction.at(use == Use::Read ? 0 : address->position + 1),
      .address = address,
      .isAtomic = isAtomic,
      .synchronizes = isAtomic ? hasAny(instruction, {"exch", "cas", "acquire", "release", "acq_rel"})
                               : ptx::isOrdered(instruction)};
  const bool fits = std::has_single_bit(access.size()) && access.size() <= kLargestAccess && access.elementSize <= 8;
  return fits ? std::optional(access) : std::nullopt;
}

bool touchesMemoryUnseen(const Instruction& instruction) {
  if (instruction.find(Operand::Role::Address) == nullptr) {
    // The parser leaves out operands that it cannot read.
    return instruction.operands.empty() && instruction.text.find('[') != std::string_view::npos;
  }
  return !isPrivate(instruction) && !asMemoryInstruction(instruction) &&
         !isAny(instruction, {"tex", "tld4", "txq", "suld", "suq", "sust", "sured", "prefetch", "prefetchu"});
}

Barrier barrierOf(const Instruction& instruction) {
  if (isAny(instruction, {"membar", "fence"})) return Barrier::Partial;
  if (!isAny(instruction, {"bar", "barrier"}) || instruction.mnemonic->has("warp")) return Barrier::None;
  // The count of threads may be left out: "number, threads" or "result, number, threads, vote".
  return instruction.at(instruction.mnemonic->has("red") ? 3 : 1).empty() ? Barrier::Whole : Barrier::Partial;
}

const ptx::Declaration* calleeOf(const Instruction& instruction) {
  return instruction.is("call") && !instruction.at(1).empty() ? instruction.at(1)[0].symbol : nullptr;
}

bool givesUp(const Instruction& instruction) {
  const ptx::Declaration* callee = calleeOf(instruction);
  return instruction.is("trap") || (callee != nullptr && callee->name == "__assertfail" && !instruction.at(2).empty());
}

std::string conditionOf(std::span<const Instruction> code) {
  const Operand* wanted = code.back().at(2).data();
  for (const Instruction& earlier : code | std::views::reverse) {
    const bool setsIt = isAny(earlier, {"st", "mov", "cvta"}) && earlier.operands.size() >= 2 &&
                        earlier.operands[0].kind == wanted->kind && earlier.operands[0].index == wanted->index;
    if (setsIt) wanted = &earlier.operands[1];
  }
  if (wanted->symbol == nullptr) return "on this line";
  const std::vector<std::uint8_t> text = ptx::initialValue(*wanted->symbol).bytes;
  return {text.begin(), std::ranges::find(text, 0)};
}

}  // namespace memlane::gpu_checks
