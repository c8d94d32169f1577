#pragma once

#include "core/lab/experiment.h"

namespace memlane::lab {

/// A CUDA program that does what the lab does for `trip`, edited call included.
std::string programFor(const RoundTrip& trip);

/// As a program spells them: "&host", "cudaMemcpyHostToDevice".
std::string_view spell(Operand operand);
std::string_view spell(trace::Direction direction);

}  // namespace memlane::lab
