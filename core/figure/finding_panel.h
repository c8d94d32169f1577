#pragma once

#include "core/scene/recording.h"

namespace memlane::figure {

/// A finding's message, notes, help and fix on a card.
scene::Scene findingPanelOf(const scene::Recording& recording, const rules::Finding& finding, double width,
                            const scene::Measurer& measurer);

}  // namespace memlane::figure
