// The lessons on this machine: memlane's own in teaching order, and then those in the user's folder.
#pragma once

#include "core/lessons/lesson.h"

namespace memlane::lessons {

inline constexpr std::string_view kPrefix = "lesson:";

struct Entry {
  std::string name;
  std::filesystem::path path;
  bool isUsers = false;

  /// False for a source, which has yet to be built and run.
  [[nodiscard]] bool isRecorded() const { return path.extension() == kExtension; }
  bool operator==(const Entry&) const = default;
};

/// "pitch" for "08-pitch.cu": a leading number only gives the order.
std::string nameOf(const std::filesystem::path& file);
std::filesystem::path usersFolder();

/// Reads no file. A source is listed only if it is newer than its recording.
std::vector<Entry> library();
/// Whether `word` is "lesson:NAME" or the name of a lesson file.
bool namesLesson(std::string_view word);
/// The file that "lesson:NAME" stands for, or else `word` itself. Throws std::runtime_error if there is no such lesson.
std::filesystem::path fileOf(std::string_view word);
/// The name of memlane's own lesson on a rule; empty if the lessons are not installed.
std::string lessonOn(std::string_view rule);

}  // namespace memlane::lessons
