#pragma once

#include "core/replay/history.h"

namespace memlane::scene {

/// The row lengths, in elements, that a launch suggests for one of its blocks, the best attested first.
std::vector<std::uint64_t> columnsSuggestedBy(const replay::Step& launch, layout::Range block,
                                              std::uint64_t elementSize);

}  // namespace memlane::scene
