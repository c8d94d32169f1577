#pragma once

#include "core/run/build/plan.h"

namespace memlane::run {

struct Built {
  std::filesystem::path program;
  std::string warnings;
};

/// Compiles what has changed, on all cores, and links. `onCompile` is told a source if there is any to compile.
/// Throws BuildError or Stopped.
Built build(const Plan& plan, const BuildContext& context,
            const std::function<void(const std::string&)>& onCompile = {});

}  // namespace memlane::run
