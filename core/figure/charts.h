// The pictures that are not lanes. Each fills `room`.
#pragma once

#include "core/figure/deck.h"

namespace memlane::figure {

/// Device memory as one bar to scale, with its free pieces, and beneath it a request that has not been met.
scene::Shapes deviceMapOf(const Slide& slide, scene::Size room, const scene::Measurer& measurer);

/// Host and device memory in use over the whole run, with the slide's step marked.
scene::Shapes memoryPlotOf(const Slide& slide, scene::Size room, const scene::Measurer& measurer);

}  // namespace memlane::figure
