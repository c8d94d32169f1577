// A lesson as it is written: a CUDA program with `//:` comments, and `#ifdef FIXED` around its correction.
// docs/teaching.md describes it.
#pragma once

#include "core/lessons/lesson.h"

namespace memlane::lessons {

struct Cue {
  Caption caption;               ///< with no step yet, and its numbers still in braces
  std::uint32_t line = 0;        ///< of the program: what the caption stands above
  std::uint32_t scriptLine = 0;  ///< where it was written
};

/// One version, as a plain program with neither the comments nor the other version's lines.
struct Program {
  std::string text;
  std::vector<Cue> cues;
  std::vector<std::uint32_t> changedLines;
};

struct Script {
  Lesson lesson;                   ///< with no versions yet
  std::uint64_t deviceMemory = 0;  ///< 0 for the emulated device's usual
  std::vector<Program> programs;   ///< the wrong one and then the right one, or only one
};

/// Throws std::runtime_error, naming the file and the line.
Script readScript(const std::filesystem::path& path);

}  // namespace memlane::lessons
