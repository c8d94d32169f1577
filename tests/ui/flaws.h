// Finds what a person would see as wrong with a picture's geometry.
#pragma once

#include "core/scene/diagram.h"

namespace memlane::testing {

/// Labels that overlap, or that leave `size`.
std::vector<std::string> flawsIn(const scene::Shapes& shapes, scene::Size size);
/// Those too, before and after the step; and boxes that overlap, text that leaves its cell, and arrows through either.
std::vector<std::string> flawsIn(const scene::Diagram& diagram);

}  // namespace memlane::testing
