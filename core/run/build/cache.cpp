#include "core/run/build/cache.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include <algorithm>
#include <chrono>
#include <random>

#include "core/run/installation.h"
#include "core/symbols/file_text.h"
#include "core/trace/output_file.h"

namespace memlane::run {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::minutes kInUseFor{30};

std::string hashOf(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
  return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

}  // namespace

Digest& Digest::add(std::string_view text) {
  gathered_.append(std::to_string(text.size())).append(":").append(text);
  return *this;
}

Digest& Digest::add(const Words& words) { return add(joinQuoted(words)); }

Digest& Digest::addContent(const fs::path& file) {
  const auto content = symbols::fileText(file);
  return add(content ? hashOf(*content) : "");
}

Digest& Digest::addStamp(const fs::path& file) {
  struct stat status{};
  ::stat(file.c_str(), &status);
  return add(fmt::format("{} {} {}.{}", file.string(), status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec));
}

std::string Digest::name(std::string_view suffix) const { return hashOf(gathered_).append(suffix); }

Cache::Cache() : folder_(userFolder("XDG_CACHE_HOME", ".cache") / "builds") {
  std::error_code ignored;
  if (folder_.is_absolute() && create_directories(folder_, ignored)) {
    permissions(folder_, fs::perms::owner_all, ignored);
  }
  if (!folder_.is_absolute() || ::access(folder_.c_str(), W_OK) != 0) {
    substitute_ = std::make_unique<TemporaryFolder>();
    folder_ = substitute_->path();
  }
}

std::optional<fs::path> Cache::find(const std::string& name) const {
  fs::path entry = folder_ / name;
  if (::utimensat(AT_FDCWD, entry.c_str(), nullptr, 0) != 0) return std::nullopt;
  return entry;
}

std::optional<std::string> Cache::read(const std::string& name) const {
  const auto entry = find(name);
  return entry ? symbols::fileText(*entry) : std::nullopt;
}

void Cache::write(const std::string& name, std::string_view contents) const {
  trace::writeFile(folder_ / name, contents);
}

fs::path Cache::store(const std::string& name, const fs::path& file) const {
  const fs::path partial = folder_ / fmt::format("{}.{}.part", name, std::random_device()());
  copy_file(file, partial);
  // Another run may have stored it meanwhile and be running it, and would lose its symbols if it were replaced.
  std::error_code notLinked;
  create_hard_link(partial, folder_ / name, notLinked);
  if (!find(name)) rename(partial, folder_ / name);  // the file system has no hard links
  remove(partial);
  return folder_ / name;
}

void Cache::trim(std::uintmax_t limit) const {
  struct Entry {
    fs::file_time_type used;
    std::uintmax_t size = 0;
    fs::path path;
  };
  constexpr std::uintmax_t kDiskBlock = 4096;
  std::vector<Entry> entries;
  std::error_code gone;  // another run may be trimming too
  for (const auto& file : fs::directory_iterator(folder_)) {
    Entry entry{file.last_write_time(gone), file.file_size(gone) + kDiskBlock, file.path()};
    if (!gone) entries.push_back(std::move(entry));
  }
  std::ranges::sort(entries, std::greater{}, &Entry::used);
  const auto idleBefore = fs::file_time_type::clock::now() - kInUseFor;
  std::uintmax_t total = 0;
  for (const Entry& entry : entries) {
    total += entry.size;
    if (total > limit && entry.used < idleBefore) remove(entry.path, gone);
  }
}

}  // namespace memlane::run
