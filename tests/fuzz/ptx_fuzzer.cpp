// Asks for all that a module reads only on demand, and runs the passes: nvcc lets any inline asm through to them.
#include <tuple>

#include "core/ptx/coalescing.h"
#include "core/ptx/control_flow.h"
#include "core/ptx/frame_promotion.h"
#include "core/ptx/fusion.h"
#include "core/ptx/inlining.h"
#include "core/ptx/local_variables.h"
#include "core/ptx/origins.h"
#include "core/ptx/pair_copies.h"
#include "core/ptx/simplify.h"

namespace {

using namespace memlane::ptx;

void transform(Function& body, Module& module) {
  constexpr std::size_t kMostRegisters = 1 << 12;  // more are only slower
  if (body.registerBits.size() > kMostRegisters) return;
  joinPairCopies(body);
  inlineCalls(body, [&](const Declaration& callee) {
    return callee.body && module.body(callee).registerBits.size() <= kMostRegisters ? &module.body(callee) : nullptr;
  });
  simplify(body);
  while (promoteFrameVariables(body)) simplify(body);
  contractFloatProducts(body);
  addOrigins(body);
  simplify(body);
  fuseIndexArithmetic(body);
  coalesceRegisters(body);
  tidyBlocks(body);
  groupLoops(body);
}

void readAll(Module& module) {
  const LocalVariables locals(module);
  // A body adds the variables that it declares.
  for (std::size_t index = 0; index < module.declarations().size(); ++index) {  // NOLINT(modernize-loop-convert)
    const Declaration& declaration = module.declarations()[index];
    if (!declaration.isCode()) std::ignore = initialValue(declaration);
    if (!declaration.body) continue;
    Function body = module.body(declaration);
    locals.separate(body);
    transform(body, module);
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    Module module({reinterpret_cast<const char*>(data), size});
    readAll(module);
  } catch (const ParseError&) {
    return 0;
  }
  return 0;
}
