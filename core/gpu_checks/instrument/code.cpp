#include "core/gpu_checks/instrument/code.h"

#include "core/ptx/declaration.h"

namespace memlane::gpu_checks {

std::string commonRegisters() {
  std::string text = ".reg .b64 %ml_w<16>, %ml_in<16>, %ml_out;\n.reg .b32 %ml_n<16>;\n.reg .pred %ml_p<4>;\n";
  for (const Value& value : kContext) text += fmt::format(".reg .b{} {};\n", value.bits, value.text);
  return text;
}

void Code::call(std::string_view hook, const std::vector<Value>& arguments, const Value& result) {
  for (unsigned index = 0; const Value& argument : arguments) {
    add("cvt.u64.u{} %ml_in{}, {};", argument.bits, index++, argument.text);
  }
  add("{}", pastesHooks_ ? hooks_->bodyOf(hook) : hooks_->callOf(hook));
  if (!result.text.empty()) add("cvt.u{}.u64 {}, %ml_out;", result.bits, result.text);
}

Value Code::load(const Value& target, std::size_t offset) {
  add("ld.param.b{} {}, [ml_launch+{}];", target.bits, target.text, offset);
  return target;
}

void Code::widen(std::string_view target, const ptx::Operand& operand, unsigned bits) {
  if (operand.isRegister()) {
    if (bits == 64) return add("mov.b64 {}, {};", target, nameOf(operand));
    // cvt takes no register that was declared as a float.
    add("{{ .reg .b{0} %ml_bits; mov.b{0} %ml_bits, {1}; cvt.u64.u{0} {2}, %ml_bits; }}", bits, nameOf(operand),
        target);
  } else if (operand.symbol != nullptr && !operand.symbol->isCode()) {
    add("mov.u64 {}, {};", target, operand.name);
  } else {
    add("mov.b64 {}, {};", target, operand.isImmediate() ? operand.value : 0);
  }
}

std::string nameOf(const ptx::Operand& operand) {
  if (operand.name.empty()) return fmt::format("%ml_origin{}", operand.index);
  return fmt::format("{}{}", operand.negated ? "!" : "", operand.name);
}

}  // namespace memlane::gpu_checks
