// SPDX-License-Identifier: MIT
#pragma once

#include <optional>
#include <unordered_map>

#include "core/ptx/local_variables.h"

namespace memlane::emulator {

class Linker;

namespace kernel {

/// Turns unoptimised PTX into something worth interpreting, without losing an access or its place in the source.
/// Inlining also lets an address be traced back to its pointer through accessors and wrappers such as atomicAdd.
class Optimizer {
 public:
  explicit Optimizer(Linker& linker) : linker_(linker) {}

  /// The function ready to be decoded: with origins, and its blocks in the order that they should run in.
  ptx::Function prepare(const ptx::Declaration& function);

 private:
  struct Flattened {
    ptx::Function function;
    std::size_t size = 0;
  };

  /// The function with its callees inlined. Null while it is being worked on, which ends a recursion.
  const Flattened* flattened(const ptx::Declaration& function);

  Linker& linker_;
  std::unordered_map<const ptx::Declaration*, std::optional<Flattened>> flattened_;
  std::unordered_map<const ptx::Module*, ptx::LocalVariables> localVariables_;
};

}  // namespace kernel
}  // namespace memlane::emulator
