#pragma once

#include "core/scene/arrangement.h"

namespace memlane::scene {

/// A pointer's line, or the way that a copy's bytes go.
struct Arrow {
  const Box* from = nullptr;
  const Box* to = nullptr;
  const Cell* cell = nullptr;    ///< the pointer; null for a copy
  std::array<Shapes, 2> shapes;  ///< by the phase that `cell` is in
};

/// Routes every arrow whose two ends are in view, and takes row labels out of their way.
std::vector<Arrow> routeArrows(const Stage& stage, Arrangement& arrangement);

/// The box that draws `address`: that of its own block if there is one, or else one that overruns it.
const Box* boxAt(const Arrangement& arrangement, Address address);

}  // namespace memlane::scene
