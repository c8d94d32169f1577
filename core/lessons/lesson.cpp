#include "core/lessons/lesson.h"

#include <fmt/format.h>

#include <cstring>

#include "core/run/temporary_folder.h"
#include "core/trace/codec.h"
#include "core/trace/format.h"
#include "core/trace/input_file.h"
#include "core/trace/limits.h"

namespace memlane::lessons {
namespace {

constexpr std::size_t kLargestFile = std::size_t{256} << 20U;
constexpr std::array<char, 12> kMagic = {'\x89', 'M', 'L', 'E', 'S', 'S', 'O', 'N', '\r', '\n', '\x1a', '\n'};

struct Header {
  std::array<char, 12> magic = kMagic;
  std::uint32_t version = kFormatVersion;
  std::uint32_t checksum = 0;  ///< of all that follows
};

Course decode(std::span<const std::uint8_t> file) {
  Header header{.magic = {}};
  if (file.size() >= sizeof header) std::memcpy(&header, file.data(), sizeof header);
  if (header.magic != kMagic) throw trace::FormatError("it is not a memlane lesson");
  if (header.version > kFormatVersion)
    throw trace::FormatError(fmt::format("it has format version {}, which needs a newer memlane", header.version));
  const auto body = file.subspan(sizeof header);
  if (header.checksum != trace::checksumOf(body)) throw trace::FormatError("it is damaged or cut short");
  return trace::Decoder(body, trace::kMostListEntries).next<Course>();
}

void addSlides(std::vector<figure::Slide>& slides, const Lesson& lesson, const Version& version) {
  const auto recording = recordingOf(version);
  const std::string topic = version.name.empty() ? lesson.title : lesson.title + " · " + version.name;
  std::string question;
  for (const Caption& caption : version.captions) {
    if (caption.step >= recording->history.stepCount())
      throw std::runtime_error(fmt::format("the lesson \"{}\" has a caption for a step that it lacks", lesson.title));
    slides.push_back({recording, caption.step, topic, caption.text, caption.asks, caption.picture, caption.blocks,
                      version.changedLines, caption.asks ? "" : question});
    question = caption.asks ? caption.text : "";
  }
}

}  // namespace

Course readCourse(const std::filesystem::path& path) {
  const std::string file = trace::readFile(path, kLargestFile);
  try {
    Course course = decode({reinterpret_cast<const std::uint8_t*>(file.data()), file.size()});
    if (course.lessons.empty()) throw trace::FormatError("it holds no lesson");
    return course;
  } catch (const trace::FormatError& error) {
    throw std::runtime_error(fmt::format("cannot open {}: {}", path.string(), error.what()));
  }
}

void writeCourse(const std::filesystem::path& path, const Course& course, trace::OutputFile::Readers readers) {
  trace::Bytes body;
  trace::Encoder(body).put(course);
  if (sizeof(Header) + body.size() > kLargestFile)
    throw std::runtime_error("a lesson file holds at most " + trace::limitText(kLargestFile));
  const Header header{.checksum = trace::checksumOf(body)};
  trace::OutputFile file(path, readers);
  file.write(&header, sizeof header);
  file.write(body.data(), body.size());
  file.commit();
}

Course lectureOf(std::string title, const std::vector<std::filesystem::path>& files) {
  Course lecture{std::move(title)};
  for (const std::filesystem::path& file : files)
    std::ranges::move(readCourse(file).lessons, std::back_inserter(lecture.lessons));
  return lecture;
}

std::shared_ptr<const scene::Recording> recordingOf(const Version& version) {
  const run::TemporaryFolder folder;  // the reader keeps its own copy
  const std::filesystem::path path = folder.path() / "lesson.mlane";
  trace::writeFile(path, {reinterpret_cast<const char*>(version.trace.data()), version.trace.size()});
  return scene::Recording::open(path);
}

figure::Deck deckOf(const Course& course) {
  std::vector<figure::Slide> slides;
  for (const Lesson& lesson : course.lessons) {
    for (const Version& version : lesson.versions) addSlides(slides, lesson, version);
  }
  if (slides.empty()) throw std::runtime_error(fmt::format("the lesson \"{}\" has no captions", course.title));
  return figure::Deck(std::move(slides));
}

}  // namespace memlane::lessons
