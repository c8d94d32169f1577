#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string_view>
#include <unordered_map>

#include "core/trace/records.h"

namespace memlane::symbols {

using Emit = std::function<void(const trace::Record&)>;

/// memlane's builds name files from here, so that one cached build serves wherever the sources lie.
inline constexpr std::string_view kStartFolder = "/proc/self/cwd/";

/// Tells the user's own files from those of the system, the toolkit and the compiler, and writes each once.
class SourceFiles {
 public:
  /// `folder` is where the program starts. Paths are shown from there.
  SourceFiles(std::filesystem::path folder, Emit emit) : folder_(std::move(folder)), emit_(std::move(emit)) {}

  /// `name` is as a compiler gives it.
  bool isUsers(const std::string& name);
  /// Empty unless the file is the user's. Writes its Source the first time.
  trace::Location locate(const std::string& name, std::uint32_t line, std::uint32_t column = 0);
  [[nodiscard]] const std::string& text(trace::SourceId source) const { return texts_.at(source - 1); }

 private:
  struct File {
    bool isUsers = false;
    trace::SourceId source = 0;
  };
  File& fileNamed(const std::string& name);
  bool isInToolkit(const std::filesystem::path& folder);

  std::filesystem::path folder_;
  Emit emit_;
  std::unordered_map<std::string, File> files_;
  std::map<std::filesystem::path, bool> toolkitFolders_;
  std::map<std::filesystem::path, trace::SourceId> sources_;
  std::vector<std::string> texts_;
};

}  // namespace memlane::symbols
