#include "core/gpu_checks/instrument/definitions.h"

namespace memlane::gpu_checks {

using ptx::Declaration;

Definitions::Definitions(std::string_view ptx, std::span<const std::string> otherFiles) {
  modules_.emplace_back(ptx);
  for (const std::string& text : otherFiles) modules_.emplace_back(text);
}

const Declaration* Definitions::of(const Declaration& callee) {
  if (callee.body) return canBeCopied(callee) ? &callee : nullptr;
  for (const ptx::Module& module : modules_) {
    const Declaration* found = module.find(callee.name);
    if (found != nullptr && found->body && found->linkage != Declaration::Linkage::Internal) return of(*found);
  }
  return nullptr;
}

bool Definitions::canBeCopied(const Declaration& function) {
  if (function.module == &home()) return true;
  if (const auto [known, isNew] = copyable_.try_emplace(&function, true); !isNew) return known->second;
  bool copyable = true;
  ptx::forEachInstruction(function.module->body(function), [&](const ptx::Instruction& instruction) {
    for (const ptx::Operand& operand : instruction.operands) {
      const bool isCopiedToo = operand.symbol != nullptr && instruction.is("call") && of(*operand.symbol) != nullptr;
      copyable &= operand.symbol == nullptr || isCopiedToo || canBeNamed(*operand.symbol);
    }
  });
  return copyable_[&function] = copyable;
}

bool Definitions::canBeNamed(const Declaration& symbol) const {
  const Declaration* here = home().find(symbol.name);
  return here != nullptr && here->linkage != Declaration::Linkage::Internal &&
         symbol.linkage != Declaration::Linkage::Internal && symbol.kind != Declaration::Kind::Shared;
}

bool isSystemCall(const Declaration& function) {
  constexpr std::string_view kNames[] = {"vprintf", "__assertfail", "malloc", "free"};
  return std::ranges::count(kNames, function.name) > 0;
}

}  // namespace memlane::gpu_checks
