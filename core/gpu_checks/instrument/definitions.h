// Finds the bodies of the functions that a file's kernels call, in that file or in others that are linked with it.
#pragma once

#include "core/ptx/module.h"

namespace memlane::gpu_checks {

class Definitions {
 public:
  /// The texts must outlive this.
  Definitions(std::string_view ptx, std::span<const std::string> otherFiles);

  [[nodiscard]] const ptx::Module& home() const { return modules_.front(); }
  /// Null if there is none that could be copied into this file, such as one that uses another's own variables.
  const ptx::Declaration* of(const ptx::Declaration& callee);

 private:
  bool canBeCopied(const ptx::Declaration& function);
  [[nodiscard]] bool canBeNamed(const ptx::Declaration& symbol) const;

  std::deque<ptx::Module> modules_;
  std::map<const ptx::Declaration*, bool> copyable_;
};

/// One that the driver provides.
bool isSystemCall(const ptx::Declaration& function);

}  // namespace memlane::gpu_checks
