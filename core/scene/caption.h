#pragma once

#include "core/scene/stage.h"

namespace memlane::scene {

/// What a step does, in the program's own names and numbers.
struct Caption {
  std::string title;
  std::string subtitle;
};

Caption captionOf(const Stage& stage);

/// "thread 3 of block (1, 2)"
std::string threadText(const trace::ThreadIndex& index);

}  // namespace memlane::scene
