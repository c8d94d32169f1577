// A lesson as it is stored: its runs, and what to say at which step. It plays with no compiler.
// The encoding follows from these definitions (core/trace/codec.h), so add fields only at the end.
#pragma once

#include <filesystem>

#include "core/figure/deck.h"
#include "core/trace/output_file.h"

namespace memlane::lessons {

inline constexpr std::uint32_t kFormatVersion = 1;
inline constexpr std::string_view kExtension = ".mlesson";

struct Caption {
  scene::StepIndex step = 0;
  std::string text;
  bool asks = false;
  figure::Picture picture = figure::Picture::Lanes;
  std::vector<std::string> blocks;
};

/// One run of the lesson's program.
struct Version {
  std::string name;  ///< "first try" or "corrected"; empty if there is only one
  trace::Bytes trace;
  std::vector<Caption> captions;
  std::vector<std::uint32_t> changedLines;
};

struct Lesson {
  std::string title;
  std::string summary;
  std::vector<std::string> rules;  ///< whose findings link here; the first version shows the first of them
  std::vector<Version> versions;
};

/// What a lesson file holds. One with several lessons is a lecture.
struct Course {
  std::string title;
  std::vector<Lesson> lessons;
};

/// Throws an exception whose message names the file and the cause.
Course readCourse(const std::filesystem::path& path);
void writeCourse(const std::filesystem::path& path, const Course& course,
                 trace::OutputFile::Readers readers = trace::OutputFile::Readers::OwnerOnly);

/// The lessons of these files, in order.
Course lectureOf(std::string title, const std::vector<std::filesystem::path>& files);

std::shared_ptr<const scene::Recording> recordingOf(const Version& version);
/// Never empty. Builds and runs nothing.
figure::Deck deckOf(const Course& course);

}  // namespace memlane::lessons
