#pragma once

#include "core/run/build/toolkit.h"

namespace memlane::run {

struct Gpu {
  std::string name;          ///< empty if the machine has none
  std::string architecture;  ///< what the toolkit builds for it, as after -arch=
  std::string problem;       ///< why it cannot be used; empty if it can
};

/// The first GPU. With a toolkit, it must be able to run what that builds. A usable GPU is remembered until the
/// machine restarts, since starting the driver can take a second.
Gpu findGpu(const std::optional<Toolkit>& toolkit, const Cache& cache);

}  // namespace memlane::run
