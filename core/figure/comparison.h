// What each half of a comparison shows and says.
#pragma once

#include "core/figure/deck.h"

namespace memlane::figure {

/// `slide` alone. Unless it has a caption or a mistake to tell of, it shows the device and what that has cost so far.
Slide asSide(Slide slide);

/// The device's blocks after the slide's step; none if they are too many to draw with their values.
std::vector<Address> fewDeviceBlocksOf(const Slide& slide);

}  // namespace memlane::figure
