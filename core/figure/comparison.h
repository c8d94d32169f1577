// What each half of a comparison shows and says.
#pragma once

#include "core/figure/figure.h"

namespace memlane::figure {

using Sides = std::array<std::shared_ptr<const Figure>, 2>;

/// The figures of `slide` and of the one beside it, which share `width` or the layout's aspect. Unless one has a
/// caption or a mistake to tell of, it shows the device and what that has cost so far.
Sides sidesOf(const Slide& slide, const Layout& layout, double width, const scene::Measurer& measurer);

/// The device's blocks after the slide's step; none if they are too many to draw with their values.
std::vector<Address> fewDeviceBlocksOf(const Slide& slide);

}  // namespace memlane::figure
