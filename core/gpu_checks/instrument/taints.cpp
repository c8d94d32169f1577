#include "core/gpu_checks/instrument/taints.h"

#include "core/gpu_checks/instrument/accesses.h"

namespace memlane::gpu_checks {
namespace {

using ptx::Instruction;
using ptx::Operand;

/// How a never-written value passes through an instruction.
enum class Flow : std::uint8_t {
  Drop,  ///< bits are taken apart or put together, and it is not followed further
  Move,
  Shuffle,
  Select,
  Compute,
  Product,  ///< as Compute, unless the other of the first two sources is zero
  Either,   ///< as Compute, unless the other is true
};

Flow flowOfLogic(const Instruction& instruction) {
  const bool isPredicate = instruction.mnemonic->type().bits == 1;
  if (instruction.is("or")) return isPredicate ? Flow::Either : Flow::Drop;
  if (!instruction.operands[2].isImmediate()) return Flow::Product;
  return instruction.operands[2].value == 0xff ? Flow::Move : Flow::Drop;  // the former only widens a char
}

Flow flowOf(const Instruction& instruction) {
  const ptx::Mnemonic& name = *instruction.mnemonic;
  if (instruction.is("shfl"))
    return name.has("sync") && instruction.at(0).size() <= 2 && !instruction.at(4).empty() ? Flow::Shuffle : Flow::Drop;
  if (!name.pure || !instruction.isScalar(instruction.operands.size() - 1)) return Flow::Drop;
  const std::size_t sources = instruction.operands.size() - 1;
  if (instruction.is("mov") || instruction.is("cvta")) return Flow::Move;
  if (instruction.is("cvt") && name.type(0).isInteger() && name.type(1).isInteger()) return Flow::Move;
  if (instruction.is("selp") && sources == 3) return Flow::Select;
  if ((instruction.is("and") || instruction.is("or")) && sources == 2) return flowOfLogic(instruction);
  if ((instruction.is("mul") || instruction.is("mad") || instruction.is("fma")) && sources >= 2) return Flow::Product;
  const Operand& last = instruction.operands.back();
  const bool movesBytes = (instruction.is("shl") || instruction.is("shr")) && last.isImmediate() && last.value % 8 == 0;
  constexpr std::string_view kDropping[] = {"bfe", "bfi", "prmt", "lop3", "shf", "slct"};
  const bool drops = movesBytes || name.has("and") || name.has("or") || std::ranges::count(kDropping, name.opcode) > 0;
  return drops ? Flow::Drop : Flow::Compute;
}

bool isCheckedLoad(const Instruction& instruction) {
  const auto access = asMemoryInstruction(instruction);
  return access && access->use == Use::Read && access->space != Space::Constant;
}

}  // namespace

Taints::Taints(const ptx::Function& function) : function_(&function), sorts_(function.registerBits.size()) {
  for (bool changed = true; std::exchange(changed, false);) {
    ptx::forEachInstruction(function, [&](const Instruction& instruction) {
      const Sort sort = resultOf(instruction);
      for (const Operand& result : instruction.operands) {
        if (!result.writesRegister() || sort <= sorts_[result.index]) continue;
        sorts_[result.index] = sort;
        changed = true;
      }
    });
  }
}

Taints::Sort Taints::sortOf(const Operand& operand) const {
  return operand.isRegister() && operand.index < sorts_.size() ? sorts_[operand.index] : Sort::Clean;
}

Taints::Sort Taints::resultOf(const Instruction& instruction) const {
  if (isCheckedLoad(instruction)) return Sort::Copy;
  const std::vector<Operand>& operands = instruction.operands;
  switch (flowOf(instruction)) {
    case Flow::Drop: return Sort::Clean;
    case Flow::Move:
    case Flow::Shuffle: return instruction.at(1).empty() ? Sort::Clean : sortOf(instruction.at(1)[0]);
    case Flow::Select:
      return mayHave(operands[3]) ? Sort::Computed : std::max(sortOf(operands[1]), sortOf(operands[2]));
    default: break;
  }
  const auto isTainted = [this](const Operand& source) { return mayHave(source); };
  return std::ranges::any_of(std::span(operands).subspan(1), isTainted) ? Sort::Computed : Sort::Clean;
}

std::string Taints::of(const Operand& operand) const {
  return mayHave(operand) ? fmt::format("%ml_taint{}", operand.index) : "0";
}

void Taints::declare(Code& code) const {
  for (ptx::RegisterId id = 0; id < sorts_.size(); ++id) {
    if (sorts_[id] != Sort::Clean) code.add(".reg .b32 {0}; mov.b32 {0}, 0;", of(Operand::ofRegister(id)));
  }
}

void Taints::use(const Operand& operand, Code& code) const {
  if (mayHave(operand)) code.call("memlaneUse", {kThread, {of(operand)}});
}

void Taints::follow(const Instruction& instruction, Code& code) const {
  const bool passes = !isCheckedLoad(instruction) && resultOf(instruction) != Sort::Clean;
  if (passes) combine(instruction, code);
  for (const Operand& result : instruction.operands) {
    if (!result.writesRegister() || !mayHave(result)) continue;
    code.add("mov.b32 {}, {};", of(result), passes && &result == instruction.operands.data() ? "%ml_n0" : "0");
  }
}

/// Leaves the taint of the result in %ml_n0.
void Taints::combine(const Instruction& instruction, Code& code) const {
  const Flow flow = flowOf(instruction);
  const auto source = [&](std::size_t position) -> const Operand& { return instruction.at(position)[0]; };
  const auto spelled = [&](std::size_t position) {
    return source(position).isImmediate() ? std::to_string(static_cast<std::int64_t>(source(position).value))
                                          : nameOf(source(position));
  };
  if (flow == Flow::Shuffle) {
    return code.add("{} %ml_n0, {}, {}, {}, {};", instruction.mnemonic->text, of(source(1)), spelled(2), spelled(3),
                    spelled(4));
  }
  std::size_t next = 1;
  if (flow == Flow::Select) {
    code.add("selp.b32 %ml_n0, {}, {}, {};", of(source(1)), of(source(2)), spelled(3));
    next = 3;
  } else if (flow == Flow::Product || flow == Flow::Either) {
    code.add("or.b32 %ml_n0, {}, {};", of(source(1)), of(source(2)));
    excuseAbsorbed(instruction, flow == Flow::Either, code);
    next = 3;
  } else {
    code.add("mov.b32 %ml_n0, 0;");
  }
  for (const Operand& other : std::span(instruction.operands).subspan(next)) {
    if (mayHave(other)) code.add("or.b32 %ml_n0, %ml_n0, {};", of(other));
  }
}

/// Clears %ml_n0 if one of the first two sources is clean, and settles the result alone.
void Taints::excuseAbsorbed(const Instruction& instruction, bool byTrue, Code& code) const {
  for (const std::size_t side : {1, 2}) {
    const Operand& factor = instruction.operands[side];
    if (!factor.isRegister() || !mayHave(instruction.operands[3 - side])) continue;
    if (const unsigned bits = function_->registerBits[factor.index]; bits == 1) {
      code.add("{}.pred %ml_p0, {};", byTrue != factor.negated ? "mov" : "not", factor.name);
    } else {
      code.add("setp.eq.b{} %ml_p0, {}, 0;", bits, factor.name);
    }
    if (mayHave(factor)) code.add("setp.eq.and.b32 %ml_p0, {}, 0, %ml_p0;", of(factor));
    code.add("selp.b32 %ml_n0, 0, %ml_n0, %ml_p0;");
  }
}

}  // namespace memlane::gpu_checks
