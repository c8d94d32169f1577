// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/code/decoder.h"

#include "core/emulator/kernel/code/linker.h"
#include "core/emulator/kernel/code/windows.h"
#include "core/emulator/kernel/instructions/families.h"

namespace memlane::emulator::kernel {
namespace {

using ptx::Operand;

LaneOp copyOp(bool wide) {
  const auto same = [](auto value) { return value; };
  return (wide ? vectorOp<U64>(same) : vectorOp<U32>(same)).with(Flow::Move);
}

}  // namespace

Decoder::Decoder(const ptx::Function& function, const ptx::Declaration& declaration, Linker& linker)
    : function_(function),
      linker_(linker),
      isKernel_(declaration.kind == ptx::Declaration::Kind::Kernel),
      plan_(planStorage(function, isKernel_)),
      accesses_(std::hash<std::string_view>()(declaration.name)) {}

Routine Decoder::finish() {
  findArguments();
  describePlaces();
  constant(0, true);  // what Slot{} reads
  routine_.registerRows = plan_.rows + 1;
  routine_.frameBytes = std::min(plan_.frameBytes, kLocalWindow.size + 1);
  for (std::size_t index = 0; index < function_.frame.size(); ++index) {
    const ptx::FrameVariable::Kind kind = function_.frame[index].kind;
    if (kind == ptx::FrameVariable::Kind::Returned) routine_.returned.push_back(plan_.frame[index]);
    if (kind == ptx::FrameVariable::Kind::Parameter) routine_.parameters.push_back(plan_.frame[index]);
  }
  for (const Slot slot : plan_.startAtZero) move(slot, constant(0, slot.isWide()));
  for (ptx::BlockId id = 0; id < function_.blocks.size(); ++id) decodeBlock(id);
  for (const auto& [index, target] : jumps_) {
    routine_.ops[index].distance = static_cast<std::int32_t>(blockStarts_[target] - index);
  }
  return std::move(routine_);
}

void Decoder::findArguments() {
  std::vector<bool> written(function_.registerBits.size());
  arguments_.resize(written.size());
  ptx::forEachInstruction(function_, [&](const ptx::Instruction& instruction) {
    const bool loadsArgument =
        instruction.is("ld") && !instruction.at(1).empty() && isKernelParameter(instruction.at(1)[0]);
    for (const Operand& operand : instruction.operands) {
      if (!operand.writesRegister()) continue;
      arguments_[operand.index] = loadsArgument && !written[operand.index];
      written[operand.index] = true;
    }
  });
}

void Decoder::describePlaces() {
  routine_.places.reserve(function_.locations.size());
  std::map<const char*, Place> files;  // what depends on the file alone
  for (const ptx::Location& location : function_.locations) {
    const auto [known, isNew] = files.try_emplace(location.file.data(), Place{.file = location.file});
    if (isNew && location.isUsersOwn()) {
      known->second.userLine = std::hash<std::string_view>()(location.file);
    } else if (isNew) {
      known->second.inLibrary = location.isInLibrary();
    }
    Place& place = routine_.places.emplace_back(known->second);
    place.line = location.line;
    place.column = location.column;
    if (place.userLine != 0) place.userLine += location.line;
    if (location.inlinedAt == 0) continue;
    place.inlinedAt = &routine_.places[location.inlinedAt];
    if (place.userLine != 0) continue;
    place.userLine = place.inlinedAt->userLine;
    place.inLibrary |= place.inlinedAt->inLibrary;
  }
}

void Decoder::decodeBlock(ptx::BlockId id) {
  blockStarts_.push_back(routine_.ops.size());
  for (const ptx::Instruction& instruction : function_.blocks[id].code) {
    instruction_ = &instruction;
    location_ = instruction.location;
    nextTemporary_ = plan_.rows + 1;
    if (!instruction.is("bra")) decodeInstruction();
  }
  leaveBlock(id);
}

void Decoder::decodeInstruction() {
  try {
    decodeWithFamily(*this);
  } catch (const Unsupported& unsupported) {
    const std::string name = "the PTX instruction " + std::string(mnemonic().text);
    emitRefusal(*this, unsupported.what.empty() ? name : unsupported.what);
  }
}

void Decoder::leaveBlock(ptx::BlockId id) {
  const ptx::BasicBlock& block = function_.blocks[id];
  const std::vector<ptx::BlockId>& next = block.successors;
  if (block.end != 0) location_ = block.end;
  if (next.empty()) {
    if (isKernel_) {
      emit({.kind = Op::Kind::Exit});
    } else {
      emitReturn(*this);
    }
    return;
  }
  if (next.size() == 2) {
    const Operand& condition = block.code.back().operands[0];
    const Slot slot = condition.isRegister() ? plan_.registers[condition.index] : Slot{};
    if (next[0] == id + 1) {
      jump(Op::Kind::BranchUnless, next[1], slot);
      return;
    }
    jump(Op::Kind::BranchIf, next[0], slot);
  }
  if (next.back() != id + 1) jump(Op::Kind::Jump, next.back());
}

void Decoder::jump(Op::Kind kind, ptx::BlockId target, Slot condition) {
  jumps_.emplace_back(routine_.ops.size(), target);
  emit({.kind = kind, .operands = {condition}});
}

void Decoder::emit(Op op) {
  op.place = &routine_.places[location_];
  routine_.ops.push_back(op);
}

void Decoder::add(std::unique_ptr<Action> action) {
  emit({.kind = Op::Kind::Act, .action = action.get()});
  routine_.actions.push_back(std::move(action));
}

Rounding Decoder::rounding() const {
  if (has("rz") || has("rzi")) return Rounding::Zero;
  if (has("rm") || has("rmi")) return Rounding::Down;
  return has("rp") || has("rpi") ? Rounding::Up : Rounding::Nearest;
}

const Operand& Decoder::operand(std::size_t position, std::size_t element) const {
  if (element >= operands(position).size()) throw Unsupported{};
  return operands(position)[element];
}

bool Decoder::isKernelParameter(const Operand& operand) const {
  return isKernel_ && operand.kind == Operand::Kind::Frame &&
         function_.frame[operand.index].kind == ptx::FrameVariable::Kind::Parameter;
}

Slot Decoder::source(const Operand& operand, ptx::Type type) {
  const bool wide = type.bits > 32;
  switch (operand.kind) {
    case Operand::Kind::Immediate:
      return constant(type.bits == 1 ? U64{(operand.value != 0) != operand.negated} : operand.value, wide);
    case Operand::Kind::Register: {
      const Slot value = resize(plan_.registers[operand.index], wide, false);
      return operand.negated && !wide ? apply(vectorOp<U32>([](U32 p) { return p == 0; }), value) : value;
    }
    case Operand::Kind::Frame:
    case Operand::Kind::Symbol: return resize(addressOf(operand), wide, false);
    case Operand::Kind::Special: return resize(emitSpecialRegister(*this, operand.special->text), wide, false);
    case Operand::Kind::Sink: break;
  }
  throw Unsupported{};
}

Slot Decoder::addressOf(const Operand& variable) {
  if (variable.kind == Operand::Kind::Symbol) {
    const Address address = linker_.symbol(*variable.symbol).address;
    if (address == 0) throw Unsupported{"a definition of " + std::string(variable.symbol->name)};
    return constant(address + variable.value, true);
  }
  const std::uint64_t offset = extent(variable).offset + variable.value;
  if (!isKernel_) return emitFrameAddress(*this, offset);
  return constant((isKernelParameter(variable) ? kParameterWindow : kLocalWindow).address + offset, true);
}

Slot Decoder::resize(Slot value, bool wide, bool isSigned) {
  if (value.isWide() == wide) return value;
  if (!wide) return apply(vectorOp<U64>([](U64 a) { return static_cast<U32>(a); }).with(Flow::Move), value);
  const LaneOp widen =
      isSigned ? vectorOp<S32>([](S32 a) { return S64{a}; }) : vectorOp<U32>([](U32 a) { return U64{a}; });
  return apply(widen.with(Flow::Move), value);
}

Slot Decoder::extend(Slot value, ptx::Type type) {
  if (!type.isInteger() || type.bits >= 32) return value;
  // Flipping the sign bit and taking it away again spreads it upwards.
  const LaneOp op = vectorOp<U32, U32, U32>([](U32 a, U32 mask, U32 sign) { return ((a & mask) ^ sign) - sign; });
  return apply(op.with(Flow::Move), value, constant((1U << type.bits) - 1),
               constant(type.isSigned() ? 1U << (type.bits - 1U) : 0));
}

Slot Decoder::constant(std::uint64_t value, bool wide) {
  const std::size_t row = routine_.constants.size();
  const auto [entry, isNew] = constants_.try_emplace({value, wide}, Slot::ofConstant(row, wide));
  if (isNew) {
    routine_.constants.resize(row + (wide ? 2 : 1));
    laneTools().broadcast[wide ? 1 : 0](&routine_.constants[row], value);
  }
  return entry->second;
}

Slot Decoder::constant(const Lanes<U32>& values) {
  routine_.constants.push_back(values);
  return Slot::ofConstant(routine_.constants.size() - 1, false);
}

Slot Decoder::temporary(bool wide) {
  const Slot slot = Slot::ofRegister(nextTemporary_, wide);
  nextTemporary_ += wide ? 2 : 1;
  routine_.registerRows = std::max(routine_.registerRows, nextTemporary_);
  return slot;
}

Slot Decoder::apply(const LaneOp& op, Slot a, Slot b, Slot c) {
  const Slot result = temporary(op.wide);
  const Op::Kind kind = op.rounding == Rounding::Nearest ? Op::Kind::Compute : Op::Kind::ComputeRounded;
  emit({kind, op.flow, op.rounding, true, result, {a, b, c}, 0, op.compute});
  return result;
}

Slot Decoder::result(std::size_t element) {
  const Operand& target = operand(0, element);
  if (target.role != Operand::Role::Result) throw Unsupported{};
  return target.isRegister() ? plan_.registers[target.index] : temporary(type().bits > 32);
}

Slot Decoder::result(std::size_t element, ptx::Type type) {
  if (operand(0, element).kind == Operand::Kind::Sink) return temporary(type.bits > 32);
  const Slot slot = result(element);
  if (slot.isWide() != (type.bits > 32)) throw Unsupported{};
  return slot;
}

void Decoder::assign(Slot value, ptx::Type type, std::size_t element) {
  const Slot target = result(element);
  value = resize(value, target.isWide(), type.isSigned());
  Op* last = routine_.ops.size() > blockStarts_.back() ? &routine_.ops.back() : nullptr;
  if (operands(0).size() == 1 && last != nullptr && last->temporary && last->result == value) {
    last->result = target;
    last->temporary = false;
  } else if (value != target) {
    move(target, value);
  }
}

void Decoder::move(Slot target, Slot value) {
  emit({.flow = Flow::Move, .result = target, .operands = {value}, .compute = copyOp(target.isWide()).compute});
}

}  // namespace memlane::emulator::kernel
