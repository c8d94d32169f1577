#pragma once

#include "core/figure/deck.h"

namespace memlane::figure {

inline constexpr double kListingLineHeight = 16;

struct Listing {
  scene::Scene scene;
  double markedY = 0;  ///< the top of the step's statement
};

/// At most `mostLines` of the slide's source: its statement, then the changed lines, then what surrounds them.
/// Empty if the source is not known.
Listing listingOf(const Slide& slide, std::size_t mostLines, double width, const scene::Measurer& measurer);

}  // namespace memlane::figure
