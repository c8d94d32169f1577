// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/code/optimizer.h"

#include "core/emulator/kernel/code/linker.h"
#include "core/ptx/coalescing.h"
#include "core/ptx/control_flow.h"
#include "core/ptx/frame_promotion.h"
#include "core/ptx/fusion.h"
#include "core/ptx/inlining.h"
#include "core/ptx/origins.h"
#include "core/ptx/pair_copies.h"
#include "core/ptx/simplify.h"

namespace memlane::emulator::kernel {
namespace {

// In instructions. A callee of the first size is no longer than a few calls; the second bounds a function's growth.
constexpr std::size_t kAlwaysInlined = 24;
constexpr std::size_t kInliningBudget = 20000;

/// See windows.h.
void dropAddressConversions(ptx::Function& function) {
  ptx::forEachInstruction(function, [](ptx::Instruction& instruction) {
    if (!instruction.is("cvta")) return;
    instruction.mnemonic = &ptx::mnemonic(instruction.mnemonic->type().bits == 64 ? "mov.b64" : "mov.b32");
  });
}

bool hasDepot(const ptx::Function& function) {
  return std::ranges::any_of(function.frame, [](const ptx::FrameVariable& variable) {
    return variable.kind == ptx::FrameVariable::Kind::Local && variable.depth == 0;
  });
}

}  // namespace

const Optimizer::Flattened* Optimizer::flattened(const ptx::Declaration& function) {
  if (!function.body) return nullptr;
  const auto [entry, isNew] = flattened_.try_emplace(&function);
  std::optional<Flattened>& result = entry->second;
  if (!isNew) return result ? &*result : nullptr;

  ptx::Function body = function.module->body(function);
  if (hasDepot(body)) localVariables_.try_emplace(function.module, *function.module).first->second.separate(body);
  ptx::joinPairCopies(body);
  dropAddressConversions(body);
  std::size_t inlined = 0;
  ptx::inlineCalls(body, [&](const ptx::Declaration& name) -> const ptx::Function* {
    const Flattened* callee = flattened(linker_.definition(name));
    if (callee == nullptr || (callee->size > kAlwaysInlined && inlined + callee->size > kInliningBudget)) {
      return nullptr;
    }
    inlined += callee->size;
    return &callee->function;
  });
  ptx::simplify(body);
  while (ptx::promoteFrameVariables(body)) ptx::simplify(body);
  const std::size_t size = body.instructionCount();
  return &result.emplace(Flattened{std::move(body), size});
}

ptx::Function Optimizer::prepare(const ptx::Declaration& function) {
  ptx::Function body = flattened(function)->function;
  ptx::contractFloatProducts(body);
  ptx::addOrigins(body);
  ptx::simplify(body);
  ptx::fuseIndexArithmetic(body);
  ptx::simplify(body);
  ptx::coalesceRegisters(body);
  ptx::tidyBlocks(body);
  ptx::groupLoops(body);
  return body;
}

}  // namespace memlane::emulator::kernel
