// SPDX-License-Identifier: MIT
#pragma once

#include <array>

#include "core/record/footprint.h"

namespace memlane::record {

/// Keeps the environment out of the trace. It lies just above the main thread's stack, where an overrun reaches it.
class Privacy {
 public:
  Privacy(int argumentCount, char** arguments);

  /// Follows where a call may carry the environment. True the first time that one reads it.
  bool follow(const trace::Action& action, const Footprint& footprint, const CudaBlocks& blocks);

  /// The parts of a host range that hold neither the environment nor the loader's data. Some are empty.
  [[nodiscard]] std::array<Range, 3> publicParts(Range range) const;
  /// Whether memory that the device can write may hold something that derives from the environment.
  [[nodiscard]] bool deviceIsTainted() const { return deviceIsTainted_; }
  [[nodiscard]] bool hostIsTainted() const { return hostIsTainted_; }
  [[nodiscard]] Address endOfMainStack() const { return environment_.end(); }

 private:
  Address startOfLoaderData_;
  Range argumentText_;
  Range environment_;
  bool deviceIsTainted_ = false;
  bool hostIsTainted_ = false;
};

}  // namespace memlane::record
