#include "core/lessons/library.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "core/run/installation.h"
#include "core/run/run.h"

namespace memlane::lessons {
namespace {

namespace fs = std::filesystem;

/// Empty in the small package, and in a build that has not recorded them.
fs::path ownFolder() {
  try {
    return run::installedPart("lessons");
  } catch (const run::RequestError&) {
    return {};
  }
}

bool needsRecording(const fs::path& source) {
  std::error_code missing;  // which gives the earliest time there is
  return last_write_time(source, missing) > last_write_time(fs::path(source).replace_extension(kExtension), missing);
}

std::vector<Entry> entriesIn(const fs::path& folder, bool isUsers) {
  std::error_code missing;
  const std::set<fs::path> files(fs::directory_iterator(folder, missing), {});
  std::vector<Entry> entries;
  for (const fs::path& file : files) {
    if (file.extension() == kExtension || (file.extension() == ".cu" && needsRecording(file)))
      entries.push_back({nameOf(file), file, isUsers});
  }
  return entries;
}

/// A rule goes to the first lesson that shows it, or else to the first that lists it.
std::map<std::string, std::string, std::less<>> lessonsByRule() {
  std::map<std::string, std::string, std::less<>> shown;
  std::map<std::string, std::string, std::less<>> listed;
  for (const Entry& entry : entriesIn(ownFolder(), false)) {
    const Course course = readCourse(entry.path);
    const std::vector<std::string>& rules = course.lessons.front().rules;
    for (const std::string& rule : rules) (rule == rules.front() ? shown : listed).emplace(rule, entry.name);
  }
  shown.merge(listed);
  return shown;
}

}  // namespace

std::string nameOf(const fs::path& file) {
  const std::string stem = file.stem();
  const std::size_t digits = stem.find_first_not_of("0123456789");
  const bool isNumbered = digits != 0 && digits < stem.size() - 1 && stem[digits] == '-';
  return isNumbered ? stem.substr(digits + 1) : stem;
}

fs::path usersFolder() { return run::userFolder("XDG_DATA_HOME", ".local/share") / "lessons"; }

std::vector<Entry> library() {
  std::vector<Entry> entries = entriesIn(ownFolder(), false);
  std::ranges::move(entriesIn(usersFolder(), true), std::back_inserter(entries));
  return entries;
}

bool namesLesson(std::string_view word) { return word.starts_with(kPrefix) || word.ends_with(kExtension); }

fs::path fileOf(std::string_view word) {
  if (!word.starts_with(kPrefix)) return word;
  const std::string_view name = word.substr(kPrefix.size());
  for (const Entry& entry : library()) {
    if (entry.name == name && entry.isRecorded()) return entry.path;
  }
  throw std::runtime_error(fmt::format("there is no recorded lesson called {}; `memlane lessons` lists them", name));
}

std::string lessonOn(std::string_view rule) {
  try {
    static const auto lessons = lessonsByRule();
    const auto found = lessons.find(rule);
    return found != lessons.end() ? found->second : "";
  } catch (const std::runtime_error&) {
    return {};  // a damaged lesson must not cost anyone their report; `memlane lessons` names it
  }
}

}  // namespace memlane::lessons
