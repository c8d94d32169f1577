#pragma once

#include "core/scene/stage.h"

namespace memlane::scene {

/// What a step does, in the program's own names and numbers.
struct Caption {
  std::string title;
  std::string subtitle;
};

Caption captionOf(const Stage& stage);

}  // namespace memlane::scene
