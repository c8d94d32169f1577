#pragma once

#include "core/scene/recording.h"

namespace memlane::testing {

/// Does with a run what the reports, the window and the exports do: at each finding and at `otherSteps` more steps,
/// which `seed` picks. Returns the terminal's report.
std::string tour(const std::shared_ptr<const scene::Recording>& recording, std::uint64_t seed, std::size_t otherSteps);

}  // namespace memlane::testing
