#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "core/run/build/words.h"
#include "core/run/temporary_folder.h"

namespace memlane::run {

/// Gathers everything that a result depends on, to name it in the cache.
class Digest {
 public:
  Digest& add(std::string_view text);
  Digest& add(const Words& words);
  /// A missing file counts as a content of its own.
  Digest& addContent(const std::filesystem::path& file);
  /// The path, size and time of change: for tools and libraries too large to read on each run.
  Digest& addStamp(const std::filesystem::path& file);
  [[nodiscard]] std::string name(std::string_view suffix = {}) const;

 private:
  std::string gathered_;
};

/// Files under XDG_CACHE_HOME. Each appears whole or not at all, so runs and threads share it without locks.
class Cache {
 public:
  static constexpr std::uintmax_t kLimit = std::uintmax_t{1} << 30;

  /// Where the user has no cache folder to write in, entries last as long as this object.
  Cache();
  explicit Cache(std::filesystem::path folder) : folder_(std::move(folder)) {}

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] bool isLasting() const { return !substitute_; }
  [[nodiscard]] std::optional<std::filesystem::path> find(const std::string& name) const;
  [[nodiscard]] std::optional<std::string> read(const std::string& name) const;
  void write(const std::string& name, std::string_view contents) const;
  /// Keeps an entry of that name that is there already.
  [[nodiscard]] std::filesystem::path store(const std::string& name, const std::filesystem::path& file) const;
  /// Removes the entries longest unused, but none that a run may be about to use.
  void trim(std::uintmax_t limit = kLimit) const;

 private:
  std::filesystem::path folder_;
  std::unique_ptr<TemporaryFolder> substitute_;
};

}  // namespace memlane::run
