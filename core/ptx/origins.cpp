// SPDX-License-Identifier: MIT
#include "core/ptx/origins.h"

namespace memlane::ptx {
namespace {

/// What a register may hold. The greater of two covers both.
enum class Sort : std::uint8_t {
  Integer,
  Loaded,      ///< 64 bits from elsewhere, which may be a pointer or a size, plus integers
  Pointer,     ///< a variable's address plus anything but a difference
  Difference,  ///< made from the distance between two pointers, or from pointers in some other way
};

bool hasOrigin(Sort sort) { return sort == Sort::Loaded || sort == Sort::Pointer; }

/// How an instruction's result relates to its sources.
struct Derivation {
  enum class Kind : std::uint8_t { Fresh, Offset, Sum, Choice };
  Sort sort = Sort::Integer;
  Kind kind = Kind::Fresh;
  const Operand* base = nullptr;  ///< for Offset
};

class Analysis {
 public:
  explicit Analysis(Function& function) : function_(function), sorts_(function.registerBits.size()) {}

  void run() {
    while (refineSorts()) {
    }
    for (const Sort sort : sorts_) companions_.push_back(hasOrigin(sort) ? function_.addRegister(64) : 0);
    rewriteInstructions(function_, [this](Instruction&& instruction, std::vector<Instruction>& code) {
      std::vector<Instruction> upkeep = maintainCompanions(instruction);
      attachOrigins(instruction);
      code.push_back(std::move(instruction));
      std::ranges::move(upkeep, std::back_inserter(code));
    });
  }

 private:
  [[nodiscard]] Sort sortOf(const Operand& operand) const {
    if (operand.isRegister()) return sorts_[operand.index];
    return operand.isVariable() ? Sort::Pointer : Sort::Integer;
  }

  bool refineSorts() {
    bool changed = false;
    forEachInstruction(function_, [&](const Instruction& instruction) {
      for (const Operand& result : instruction.operands) {
        if (!result.writesRegister() || function_.registerBits[result.index] < 32) continue;
        const Sort sort = derive(instruction, result).sort;
        changed |= sort > sorts_[result.index];
        sorts_[result.index] = std::max(sorts_[result.index], sort);
      }
    });
    return changed;
  }

  [[nodiscard]] Derivation offsetFrom(const Operand& base) const {
    return {sortOf(base), Derivation::Kind::Offset, &base};
  }

  [[nodiscard]] Derivation derive(const Instruction& instruction, const Operand& result) const {
    const bool wide = function_.registerBits[result.index] == 64;
    const Type type = instruction.mnemonic->type();
    if (!type.isInteger()) return {};
    if (!instruction.mnemonic->pure || !instruction.isScalar(instruction.operands.size() - 1)) {
      return {wide && type.bits == 64 ? Sort::Loaded : Sort::Integer};
    }
    Sort greatest = Sort::Integer;
    for (const Operand& source : std::span(instruction.operands).subspan(1)) {
      greatest = std::max(greatest, sortOf(source));
    }
    if (!hasOrigin(greatest)) return {greatest};
    if (instruction.is("cvt") && !wide && greatest == Sort::Loaded) return {};
    return deriveFromPointer(instruction, greatest);
  }

  [[nodiscard]] Derivation deriveFromPointer(const Instruction& instruction, Sort greatest) const {
    const std::vector<Operand>& operands = instruction.operands;
    if (instruction.is("mov") || instruction.is("cvta") || instruction.is("cvt")) return offsetFrom(operands[1]);
    if (instruction.is("neg") || instruction.is("not") || instruction.is("xor")) return {Sort::Difference};
    if (instruction.is("min") || instruction.is("max")) return {greatest};
    if (operands.size() == 4 && instruction.is("selp")) return {greatest, Derivation::Kind::Choice};
    if (operands.size() == 4 && instruction.is("mad")) return offsetFrom(operands[3]);
    if (operands.size() != 3) return {};

    const Operand& a = operands[1];
    const Operand& b = operands[2];
    if (instruction.is("add")) {
      if (sortOf(a) == sortOf(b)) return {greatest, Derivation::Kind::Sum};
      return offsetFrom(sortOf(a) > sortOf(b) ? a : b);
    }
    if (instruction.is("sub")) return sortOf(b) == Sort::Integer ? offsetFrom(a) : Derivation{Sort::Difference};
    if (!instruction.is("and") && !instruction.is("or")) return {};
    if (!b.isImmediate()) return {Sort::Difference};
    // Rounding to an alignment keeps the high bits; a mask that drops them leaves a remainder.
    const bool keepsHighBits =
        instruction.is("or") || ((b.value >> (instruction.mnemonic->type().bits - 1U)) & 1U) != 0;
    return keepsHighBits ? offsetFrom(a) : Derivation{};
  }

  [[nodiscard]] Operand originOf(Operand operand) const {
    if (operand.isRegister() && hasOrigin(sortOf(operand))) return Operand::ofRegister(companions_[operand.index]);
    if (!operand.isVariable()) return Operand::immediate(0);
    operand.value = 0;
    return operand;
  }

  [[nodiscard]] std::vector<Instruction> maintainCompanions(const Instruction& instruction) const {
    std::vector<Instruction> upkeep;
    for (const Operand& result : instruction.operands) {
      if (result.writesRegister() && hasOrigin(sortOf(result))) upkeep.push_back(maintain(instruction, result));
    }
    return upkeep;
  }

  [[nodiscard]] Instruction maintain(const Instruction& instruction, const Operand& result) const {
    const auto make = [&](std::string_view name, std::initializer_list<Operand> sources) {
      return Instruction::make(name, companions_[result.index], sources, instruction.location);
    };
    const std::vector<Operand>& operands = instruction.operands;
    const Derivation derivation = derive(instruction, result);
    switch (hasOrigin(derivation.sort) ? derivation.kind : Derivation::Kind::Fresh) {
      case Derivation::Kind::Offset: return make("mov.b64", {originOf(*derivation.base)});
      // Of a pointer and a size or a negative offset, the pointer is the greater.
      case Derivation::Kind::Sum: return make("max.s64", {originOf(operands[1]), originOf(operands[2])});
      case Derivation::Kind::Choice:
        return make("selp.b64", {originOf(operands[1]), originOf(operands[2]), operands[3]});
      case Derivation::Kind::Fresh: break;
    }
    return make(function_.registerBits[result.index] == 64 ? "mov.b64" : "cvt.u64.u32", {result});
  }

  void attachOrigins(Instruction& instruction) const {
    for (std::size_t i = 0, count = instruction.operands.size(); i < count; ++i) {
      const Operand address = instruction.operands[i];
      if (address.role != Operand::Role::Address || !hasOrigin(sortOf(address))) continue;
      Operand origin = originOf(address);
      origin.role = Operand::Role::Origin;
      origin.position = address.position;
      instruction.operands.push_back(origin);
    }
  }

  Function& function_;
  std::vector<Sort> sorts_;
  std::vector<RegisterId> companions_;  ///< for each register with an origin, the one that holds it
};

}  // namespace

void addOrigins(Function& function) { Analysis(function).run(); }

}  // namespace memlane::ptx
