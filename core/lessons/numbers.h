#pragma once

#include "core/lessons/lesson.h"

namespace memlane::lessons {

/// The caption's text with each {NAME} replaced by what the run held at its step: before it for a question, and else
/// after it. Throws std::invalid_argument for a name that has no value there.
std::string withNumbers(const Caption& caption, const replay::History& history);

}  // namespace memlane::lessons
