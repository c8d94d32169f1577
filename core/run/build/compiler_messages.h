// What can be read from the message of a failed build.
#pragma once

#include <optional>
#include <string>

#include "core/trace/raw_records.h"

namespace memlane::run {

/// A line for each removed CUDA feature that the errors name, with what replaces it.
std::string replacementsFor(const std::string& message);
/// Those lines, or else one for the first error that beginners often meet.
std::string helpFor(const std::string& message);
/// nvcc gives most warnings twice, for the host and for the device.
std::string withoutRepeats(const std::string& output);

std::optional<trace::RawLocation> firstErrorIn(const std::string& message);

}  // namespace memlane::run
