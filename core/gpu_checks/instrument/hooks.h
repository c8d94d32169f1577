// The PTX of device/hooks.cu.
#pragma once

#include <map>

#include "core/ptx/module.h"

namespace memlane::gpu_checks {

/// ptxas inlines nothing, so the body of a hook is pasted in wherever it is called. That lets it fold the constants.
class Hooks {
 public:
  /// `ptx` must outlive this.
  explicit Hooks(std::string_view ptx) : ptx_(ptx), module_(ptx) {}

  /// The functions that the hooks call in turn, and the marking kernel, as they can be appended to any module.
  [[nodiscard]] std::string support() const;
  /// A block that takes its arguments from %ml_in0..., and leaves its result in %ml_out. They all have 64 bits.
  const std::string& bodyOf(std::string_view hook);
  /// The same as a call, unless the body is as short. It runs slower, but takes ptxas far less time.
  std::string callOf(std::string_view hook);

 private:
  [[nodiscard]] const ptx::Declaration& find(std::string_view hook) const;

  std::string_view ptx_;
  ptx::Module module_;
  std::map<std::string_view, std::string> bodies_;
};

}  // namespace memlane::gpu_checks
