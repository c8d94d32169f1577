// SPDX-License-Identifier: MIT
#pragma once

#include <mutex>

#include "core/record/cuda_blocks.h"

namespace memlane::record::cupti {

/// Keeps what NVIDIA's libraries do for themselves out of the trace, so that it shows the program's memory alone. Any
/// thread may use it.
class Libraries {
 public:
  enum class Concern : std::uint8_t {
    Library,
    Program,
    Both,  ///< it copies from the library's memory into the program's
  };

  /// For a call that a library makes.
  Concern concernOf(const trace::Action& action);
  /// A call that concerned only the library has succeeded.
  void note(const trace::Action& action, const trace::Result& result);

 private:
  std::mutex mutex_;
  CudaBlocks blocks_;
  bool hasLaunched_ = false;
};

}  // namespace memlane::record::cupti
