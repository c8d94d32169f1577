#include "core/symbols/expression.h"

#include <cstring>
#include <span>

namespace memlane::symbols {
namespace {

std::optional<std::uint64_t> combine(unsigned atom, std::uint64_t left, std::uint64_t right) {
  switch (atom) {
    case DW_OP_plus: return left + right;
    case DW_OP_minus: return left - right;
    case DW_OP_mul: return left * right;
    case DW_OP_and: return left & right;
    default: return std::nullopt;
  }
}

std::span<const Dwarf_Op> expressionAt(const Die& entry, unsigned attribute, Address pc) {
  auto found = entry.attribute(attribute);
  Dwarf_Op* operations = nullptr;
  std::size_t count = 0;
  if (!found || dwarf_getlocation_addr(&*found, pc, &operations, &count, 1) != 1) return {};
  return {operations, count};
}

}  // namespace

FrameState::FrameState(const trace::RawStack& stack, const trace::RawFrame& frame, const Die& function, Address pc)
    : stack_(&stack), frame_(&frame), pc_(pc) {
  const auto base = expressionAt(function, DW_AT_frame_base, pc);
  if (base.size() != 1) return;
  if (base[0].atom == DW_OP_call_frame_cfa && frame.base != 0) frameBase_ = frame.base;
  if (base[0].atom == DW_OP_reg6) frameBase_ = frame.rbp;
  if (base[0].atom == DW_OP_reg7) frameBase_ = frame.rsp;
}

std::optional<Address> FrameState::addressOf(const Die& variable) const { return evaluate(variable, DW_AT_location); }

std::optional<std::uint64_t> FrameState::valueOf(const Die& entry, unsigned attribute) const {
  const auto holder = entry.reference(attribute);
  if (!holder) return evaluate(entry, attribute);
  const auto address = addressOf(*holder);
  return address ? load(*address) : std::nullopt;
}

std::optional<std::uint64_t> FrameState::evaluate(const Die& entry, unsigned attribute) const {
  std::vector<std::uint64_t> values;
  for (const Dwarf_Op& operation : expressionAt(entry, attribute, pc_)) {
    std::optional<std::uint64_t> result = operand(operation);
    if (!result && !values.empty()) {
      const std::uint64_t top = values.back();
      values.pop_back();
      if (operation.atom == DW_OP_deref) {
        result = load(top);
      } else if (operation.atom == DW_OP_deref_size) {
        result = load(top, operation.number);
      } else if (operation.atom == DW_OP_plus_uconst) {
        result = top + operation.number;
      } else if (!values.empty()) {
        result = combine(operation.atom, values.back(), top);
        values.pop_back();
      }
    }
    if (!result) return std::nullopt;
    values.push_back(*result);
  }
  return values.empty() ? std::nullopt : std::optional(values.back());
}

std::optional<std::uint64_t> FrameState::operand(const Dwarf_Op& operation) const {
  if (operation.atom >= DW_OP_lit0 && operation.atom <= DW_OP_lit31) return operation.atom - DW_OP_lit0;
  if (operation.atom >= DW_OP_const1u && operation.atom <= DW_OP_consts) return operation.number;
  switch (operation.atom) {
    case DW_OP_fbreg: return frameBase_ ? std::optional(*frameBase_ + operation.number) : std::nullopt;
    case DW_OP_breg3: return frame_->rbx + operation.number;
    case DW_OP_breg6: return frame_->rbp + operation.number;
    case DW_OP_breg7: return frame_->rsp + operation.number;
    default: return std::nullopt;
  }
}

std::optional<std::uint64_t> FrameState::load(Address address, std::uint64_t size) const {
  std::uint64_t value = 0;
  for (const auto& [start, bytes] : stack_->memory) {
    const layout::Range known{start, bytes.size()};
    if (size > sizeof value || !known.contains(address) || !known.contains({address, size})) continue;
    std::memcpy(&value, bytes.data() + (address - start), size);
    return value;
  }
  return std::nullopt;
}

}  // namespace memlane::symbols
