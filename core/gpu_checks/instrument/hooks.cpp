#include "core/gpu_checks/instrument/hooks.h"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "core/gpu_checks/instrument/edits.h"

namespace memlane::gpu_checks {
namespace {

using Kind = ptx::FrameVariable::Kind;

/// What stands for a load of a parameter or a store of the result; empty for any other instruction.
std::string inRegisters(const ptx::Instruction& instruction, const ptx::Function& body, std::size_t returned) {
  const ptx::Operand* address = instruction.find(ptx::Operand::Role::Address);
  if (address == nullptr || address->kind != ptx::Operand::Kind::Frame ||
      body.frame[address->index].kind == Kind::Local)
    return "";
  const ptx::Type type = instruction.mnemonic->type();
  const ptx::Operand& value = instruction.at(instruction.is("ld") ? 0 : 1)[0];
  if (!value.isRegister()) return fmt::format("mov.b64 %ml_out, {};", value.value);
  const unsigned bits = body.registerBits[value.index];
  if (instruction.is("st")) return fmt::format("cvt.u64.u{} %ml_out, {};", bits, value.name);
  return fmt::format("bfe.{}64 %ml_out, %ml_in{}, {}, {}; cvt.u{}.u64 {}, %ml_out;", type.isSigned() ? 's' : 'u',
                     address->index - returned, address->value * 8, type.bits, bits, value.name);
}

}  // namespace

std::string Hooks::support() const {
  std::string text(ptx_.substr(ptx_.find('\n', ptx_.find(".address_size"))));
  boost::replace_all(text, ".visible .func", ".func");
  boost::replace_all(text, ".visible .entry", ".weak .entry");
  return text + ".extern .shared .align 16 .b8 memlaneDynamicShared[];\n";
}

const ptx::Declaration& Hooks::find(std::string_view hook) const {
  const ptx::Declaration* declaration = module_.find(hook);
  if (declaration == nullptr) throw ptx::ParseError(fmt::format("memlane's own PTX lacks {}", hook));
  return *declaration;
}

std::string Hooks::callOf(std::string_view hook) {
  constexpr std::size_t kShortBody = 20;
  const ptx::Declaration& declaration = find(hook);
  if (module_.body(declaration).instructionCount() <= kShortBody) return bodyOf(hook);
  std::string text = "{\n";
  std::vector<std::string> names;
  for (const ptx::Declaration& parameter : declaration.parameters) {
    text += fmt::format(".param .b{0} ml_in{1}; st.param.b{0} [ml_in{1}], %ml_in{1};\n", parameter.element.bits,
                        names.size());
    names.push_back(fmt::format("ml_in{}", names.size()));
  }
  const std::string call = fmt::format("{}, ({});", hook, fmt::join(names, ", "));
  if (declaration.returned.empty()) return fmt::format("{}call {}\n}}", text, call);
  return fmt::format("{0}.param .b{1} ml_out; call (ml_out), {2} ld.param.b{1} %ml_out, [ml_out];\n}}", text,
                     declaration.returned[0].element.bits, call);
}

const std::string& Hooks::bodyOf(std::string_view hook) {
  std::string& text = bodies_[hook];
  if (!text.empty()) return text;
  const ptx::Declaration& declaration = find(hook);
  const ptx::Function& body = module_.body(declaration);
  std::vector<Edit> edits;
  ptx::forEachInstruction(body, [&](const ptx::Instruction& instruction) {
    std::string replacement = inRegisters(instruction, body, declaration.returned.size());
    if (!replacement.empty()) edits.push_back({instruction.text, std::move(replacement)});
  });
  text = fmt::format("{{{}$ml_return:\n}}", edited(*declaration.body, std::move(edits)));
  boost::replace_all(text, "\tret;", "\tbra $ml_return;");
  return text;
}

}  // namespace memlane::gpu_checks
