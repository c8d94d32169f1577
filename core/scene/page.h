// What surrounds the lanes, in the window and in a file.
#pragma once

#include <bitset>

#include "core/scene/diagram.h"

namespace memlane::scene {

inline constexpr double kHeadingHeight = 58;
inline constexpr double kLegendHeight = 34;

/// The title and subtitle, from the origin.
Shapes headingOf(const Caption& caption, double width, const Measurer& measurer);
/// The colours and patterns that a picture uses.
using Keys = std::bitset<10>;
Keys keysOf(const Shapes& picture);
/// Their meanings, from the origin.
Shapes legendOf(Keys keys, double width, const Measurer& measurer);
/// The step in words: its caption, its finding and what is in view.
std::string descriptionOf(const Diagram& diagram);

}  // namespace memlane::scene
