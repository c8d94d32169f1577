// Why the runtime refused a call, where that can be drawn.
#pragma once

#include "core/scene/cast.h"

namespace memlane::scene {

/// A number in a launch's configuration that no device accepts.
struct BadExtent {
  bool inGrid = false;  ///< else in the block
  std::uint64_t value = 0;
  std::string text;
};

/// Set only for a launch that failed.
std::optional<BadExtent> badExtentOf(const replay::Step& step);

/// What became of the stream or event that `variable` holds. Empty if it holds no handle that the run made.
std::optional<Remark> remarkOnHandle(const Stage& stage, Range variable);

}  // namespace memlane::scene
