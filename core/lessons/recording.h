// The two ways in which a lesson comes to be.
#pragma once

#include <stop_token>

#include "core/lessons/lesson.h"

namespace memlane::lessons {

/// Builds each version of a lesson's source and runs it on the emulated device. Throws an exception that says why not.
Course recordLesson(const std::filesystem::path& source, const std::stop_token& stop = {});

/// A run that has been made already, with captions for some of its steps. Throws std::invalid_argument.
Course lessonOfRun(const scene::Recording& run, std::string title, std::string summary, std::vector<Caption> captions);

}  // namespace memlane::lessons
