#include "core/gpu_checks/instrument/access_checks.h"

#include <bit>

#include "core/ptx/declaration.h"

namespace memlane::gpu_checks {
namespace {

using ptx::Operand;

const Value kAddress{"%ml_w2", 64};
const Value kOrigin{"%ml_w3", 64};
const Value kWide{"%ml_w4", 64};
const Value kShortAddress{"%ml_n2"};
const Value kCell{"%ml_n3"};
const Value kTaint{"%ml_n4"};
constexpr std::string_view kIsLeftToDo = "%ml_p2";

class Writer {
 public:
  Writer(const CheckedAccess& access, Code& code)
      : access_(access),
        memory_(access.memory),
        taints_(access.taints),
        code_(code),
        bits_(number(std::bit_cast<std::uint32_t>(access.bits))) {}

  void write() {
    taints_.use(*memory_.address, code_);
    for (const Operand& value : memory_.elements) {
      if (memory_.isAtomic) taints_.use(value, code_);
    }
    findAddress();
    taints_.follow(access_.instruction, code_);
    const bool observesOthers = memory_.synchronizes && !memory_.isStore();
    if (observesOthers && hasShared()) code_.call("memlaneBeLenient", {kHeader, kStamp});
    // Code that counts on a warp running in step must find it together again after the checks.
    const bool regroups = memory_.synchronizes && !memory_.isAtomic;
    if (regroups) code_.add("activemask.b32 %ml_n7;");
    code_.add("mov.pred {}, 1;", kIsLeftToDo);
    switch (memory_.space) {
      case Space::Global: checkGlobal(); break;
      case Space::Shared: checkShared(); break;
      case Space::Constant: checkConstant(); break;
      case Space::Generic: checkGeneric(); break;
    }
    code_.add("{}:", checked_);
    if (regroups) code_.add("bar.warp.sync %ml_n7;");
    code_.add("@{} {}", kIsLeftToDo, access_.instruction.text);
  }

 private:
  [[nodiscard]] bool hasShared() const { return !access_.survey.sharedVariables().empty(); }

  [[nodiscard]] unsigned bitsOf(const Operand& operand) const {
    return operand.isRegister() ? access_.function.registerBits[operand.index] : 64;
  }

  void findAddress() {
    const Operand& address = *memory_.address;
    code_.widen(kAddress.text, address, bitsOf(address));
    if (!address.isImmediate())
      code_.add("add.s64 {0}, {0}, {1};", kAddress.text, static_cast<std::int64_t>(address.value));
    if (const Operand* origin = access_.instruction.find(Operand::Role::Origin)) {
      code_.widen(kOrigin.text, *origin, 64);
    } else {
      code_.add("mov.b64 {}, {};", kOrigin.text, kAddress.text);
    }
  }

  void checkGeneric() {
    if (hasShared()) {
      const std::string elsewhere = code_.newLabel();
      code_.add("isspacep.shared %ml_p1, {}; @!%ml_p1 bra {};", kAddress.text, elsewhere);
      code_.add("cvta.to.shared.u64 {0}, {0};", kAddress.text);
      checkShared();
      code_.add("bra {};\n{}:", checked_, elsewhere);
    }
    code_.add("isspacep.global %ml_p1, {}; @!%ml_p1 bra {};", kAddress.text, checked_);
    checkGlobal();
  }

  void checkConstant() {
    const ptx::Declaration* variable = access_.variable;
    if (variable == nullptr || variable->size == 0) return;
    code_.add("sub.s64 {0}, {0}, {1}; cvt.u32.u64 {2}, {0};", kAddress.text, kOrigin.text, kShortAddress.text);
    code_.call("memlaneConstantAccess", {kThread, kShortAddress, number(variable->size), bits_});
  }

  void checkGlobal() {
    findTaintOfCopy();
    std::vector arguments{kThread, kFootprints, kOrigin, kAddress, bits_, number(access_.root), kTaint};
    const Value row{access_.pointer ? "%ml_n1" : fmt::format("%ml_row{}", access_.root % kRememberedRows)};
    if (access_.pointer) {
      addPointer(*access_.pointer, arguments);
    } else {
      arguments.insert(arguments.end(), {kBlocks, row});
    }
    code_.call(access_.pointer ? "memlaneArgumentAccess" : "memlaneGlobalAccess", arguments, kWide);
    code_.add("mov.b64 {{{}, %ml_n0}}, {};", row.text, kWide.text);
    for (unsigned index = 0; const Operand& result : memory_.elements) {
      if (memory_.use == Use::Read && taints_.mayHave(result)) {
        code_.add("bfe.s32 %ml_n1, %ml_n0, {}, 1; and.b32 {}, %ml_n1, {};", index, taints_.of(result),
                  taintOf(access_.bits));
      }
      ++index;
    }
  }

  void addPointer(std::uint32_t index, std::vector<Value>& arguments) {
    const auto field = [&](std::size_t offset, unsigned bits) {
      return code_.load({fmt::format("%ml_{}{}", bits == 64 ? 'w' : 'n', arguments.size()), bits},
                        offsetof(Launch, pointers) + index * sizeof(Pointer) + offset);
    };
    const bool isSure = access_.survey.description().pointers[index].size() == 1;
    arguments.push_back(isSure ? kOrigin : field(offsetof(Pointer, value), 64));
    arguments.push_back(field(offsetof(Pointer, begin), 64));
    arguments.push_back(field(offsetof(Pointer, size), 64));
    arguments.push_back(field(offsetof(Pointer, row), 32));
    arguments.push_back(field(offsetof(Pointer, tracking), 64));
    arguments.push_back(field(offsetof(Pointer, tracking) + sizeof(Address), 64));
  }

  /// Storing a result uses it. Sets kTaint to that of a store whose elements are all copies of never-written values.
  void findTaintOfCopy() {
    const auto isCopy = [this](const Operand& value) { return taints_.mayHave(value) && !taints_.isComputed(value); };
    const bool copies = memory_.isStore() && std::ranges::all_of(memory_.elements, isCopy);
    code_.add("mov.b32 {}, {};", kTaint.text, copies ? -1 : 0);
    if (!memory_.isStore()) return;
    for (const Operand& value : memory_.elements) {
      if (taints_.isComputed(value)) taints_.use(value, code_);
      if (copies) code_.add("min.u32 {0}, {0}, {1};", kTaint.text, taints_.of(value));
    }
    if (!copies || !hasShared()) return;
    code_.add("shr.s32 %ml_n0, {0}, 31; and.b32 %ml_n0, %ml_n0, {0};", kTaint.text);
    static_assert(kComputedTaint == 1U << 31U);
    code_.call("memlaneUse", {kThread, {"%ml_n0"}});
  }

  void checkShared() {
    if (!hasShared()) return;
    code_.add("cvt.u32.u64 {}, {};", kShortAddress.text, kAddress.text);
    const std::uint32_t home = access_.survey.indexOf(access_.variable);
    const std::vector<Value> variable = sharedVariable(access_.survey, home, code_);
    code_.call("memlaneSharedAccess",
               {kThread, kOrigin, kShortAddress, bits_, number(home), variable[0], variable[1], variable[2]}, kCell);
    if (memory_.use != Use::Read) code_.add("setp.ne.u32 {}, {}, {};", kIsLeftToDo, kCell.text, kForbidden);
    code_.add("setp.le.u32 %ml_p1, {}, {}; @%ml_p1 bra {};", kCell.text, kForbidden, checked_);
    for (unsigned index = 0; index < memory_.elements.size(); ++index) checkElement(index);
    if (memory_.isStore() && access_.bits.trusted == 0) code_.add("mov.pred {}, 0;", kIsLeftToDo);
  }

  void checkElement(unsigned index) {
    const Operand& element = memory_.elements[index];
    const std::uint32_t offset = index * memory_.elementSize;
    const Value cell{"%ml_n5"};
    const Value address{"%ml_n6"};
    code_.add("add.s32 {}, {}, {};", cell.text, kCell.text, offset / 4 * sizeof(Cell));
    code_.add("add.s32 {}, {}, {};", address.text, kShortAddress.text, offset);
    if (memory_.isAtomic) return code_.call("memlaneSharedAtomic", {kThread, cell, address, bits_, kStamp});
    if (memory_.use == Use::Read) {
      return code_.call("memlaneSharedLoad", {kThread, cell, address, bits_, kStamp},
                        taints_.mayHave(element) ? Value{taints_.of(element)} : kTaint);
    }
    code_.widen(kWide.text, element, bitsOf(element));
    code_.add("or.b32 {}, {}, {};", kTaint.text, taints_.of(element), taints_.isComputed(element) ? kComputedTaint : 0);
    code_.call("memlaneSharedStore", {kThread, cell, address, bits_, kStamp, kWide, kTaint});
  }

  const CheckedAccess& access_;
  const MemoryInstruction& memory_;
  const Taints& taints_;
  Code& code_;
  Value bits_;
  std::string checked_ = code_.newLabel();
};

}  // namespace

std::vector<Value> sharedVariable(const Survey& survey, std::uint32_t index, Code& code) {
  if (index == kUnknownVariable) return {number(0), number(0), number(kNoCell)};
  const auto& variables = survey.sharedVariables();
  std::uint32_t cellsBefore = 0;
  for (const ptx::Declaration* earlier : std::span(variables).first(index)) cellsBefore += cellsFor(earlier->size);
  code.add("mov.u32 %ml_n8, {};", variables[index]->name);
  code.add("add.s32 %ml_n9, {}, {};", kHeader.text, ownSharedBytes(variables.size(), cellsBefore));
  code.add("setp.ne.u32 %ml_p0, {}, 0; selp.b32 %ml_n9, %ml_n9, {}, %ml_p0;", kCellCount.text, kNoCell);
  return {{"%ml_n8"}, variables[index]->size != 0 ? number(variables[index]->size) : kDynamicBytes, {"%ml_n9"}};
}

void CheckedAccess::write(Code& code) const { Writer(*this, code).write(); }

}  // namespace memlane::gpu_checks
