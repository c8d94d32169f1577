#include <fmt/format.h>
#include <sys/resource.h>

#include <set>

#include "app/memlane/commands.h"
#include "core/lessons/library.h"
#include "core/lessons/recording.h"
#include "core/report/text.h"

namespace memlane::cli {
namespace {

void requireLessonName(const std::filesystem::path& output) {
  if (output.extension() != lessons::kExtension)
    throw run::RequestError(fmt::format("the name of {} must end in {}", output.string(), lessons::kExtension));
}

/// Clusters often lift the limit, and a lesson on stack overflow would then have none to show.
void takeUsualStackLimit() {
  constexpr rlim_t kUsual = 8U << 20U;
  rlimit limit{};
  ::getrlimit(RLIMIT_STACK, &limit);
  limit.rlim_cur = std::min(limit.rlim_max, kUsual);
  ::setrlimit(RLIMIT_STACK, &limit);
}

}  // namespace

int listLessons() {
  const std::vector<lessons::Entry> entries = lessons::library();
  if (entries.empty()) throw run::RequestError("this installation of memlane has no lessons");
  int status = 0;
  for (const lessons::Entry& entry : entries) {
    try {
      fmt::print("{:26} {}\n", entry.name,
                 entry.isRecorded() ? report::printable(lessons::readCourse(entry.path).title)
                                    : "(a source that has not been recorded)");
    } catch (const std::runtime_error& error) {
      fmt::print(stderr, "memlane: {}\n", error.what());
      status = kCannotDoTheJob;
    }
  }
  return status;
}

int recordLesson(const std::filesystem::path& source, std::filesystem::path output) {
  if (output.empty()) output = std::filesystem::path(source).replace_extension(lessons::kExtension);
  requireLessonName(output);
  takeUsualStackLimit();
  lessons::writeCourse(output, lessons::recordLesson(source), trace::OutputFile::Readers::Anyone);
  return 0;
}

int joinLessons(const std::vector<std::string>& names, const std::string& title, const std::filesystem::path& output) {
  requireLessonName(output);
  std::vector<std::filesystem::path> files;
  std::ranges::transform(names, std::back_inserter(files), lessons::fileOf);
  lessons::writeCourse(output, lessons::lectureOf(title.empty() ? output.stem().string() : title, files));
  return 0;
}

std::string lessonLinks(const std::vector<std::string_view>& rules) {
  std::set<std::string_view> seen;
  std::string text;
  for (const std::string_view rule : rules) {
    if (const std::string name = seen.insert(rule).second ? lessons::lessonOn(rule) : ""; !name.empty())
      text += fmt::format("memlane: The lesson on {}: memlane open {}{}\n", rule, lessons::kPrefix, name);
  }
  return text;
}

}  // namespace memlane::cli
