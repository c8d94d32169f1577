#pragma once

#include "core/scene/box.h"

namespace memlane::scene {

/// Boxes in their lanes.
struct Arrangement {
  Size size;  ///< at least as wide as the room, and larger than it only if the barest picture is
  std::vector<Box> boxes;
  Shapes lanes;
  std::vector<Label> labels;  ///< names of lanes and sections, and counts of what is left out
};

/// Gives each item as much detail as the view's room allows, taking it first from those that matter least.
/// The result points into `cast`.
Arrangement arrange(const Stage& stage, const Cast& cast, const Measurer& measurer, const View& view);

}  // namespace memlane::scene
