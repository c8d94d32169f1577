#include "core/symbols/source_files.h"

#include <algorithm>
#include <array>

#include "core/symbols/file_text.h"

namespace memlane::symbols {
namespace {

namespace fs = std::filesystem;

constexpr auto kSystemFolders = std::to_array<std::string_view>({"/usr/include/", "/usr/lib/", "/usr/local/include/"});

/// Parts of the paths of compilers' headers, wherever they are installed, and of the files that nvcc generates.
constexpr auto kForeignParts = std::to_array<std::string_view>({
    "/include/c++/",
    "/lib/gcc/",
    "/sysroot/usr/",
    "-linux/include/",
    "<built-in>",
    "tmpxft_",
    ".cudafe1.",
    ".fatbin.c",
    "/crt/host_runtime.h",
    "/crt/link.stub",
});

fs::path fromStart(std::string_view name) {
  return name.substr(name.starts_with(kStartFolder) ? kStartFolder.size() : 0);
}

}  // namespace

bool SourceFiles::isUsers(const std::string& name) { return fileNamed(name).isUsers; }

trace::Location SourceFiles::locate(const std::string& name, std::uint32_t line, std::uint32_t column) {
  File& file = fileNamed(name);
  if (!file.isUsers) return {};
  if (file.source == 0) {
    std::error_code ignored;
    const fs::path given = fromStart(name);
    const fs::path real = weakly_canonical(folder_ / given, ignored);
    const auto [known, isNew] = sources_.emplace(real.empty() ? given : real, sources_.size() + 1);
    file.source = known->second;
    if (isNew) {
      fs::path shown = given.lexically_normal();
      if (const fs::path inside = shown.lexically_relative(folder_); !inside.empty() && *inside.begin() != "..") {
        shown = inside;
      }
      texts_.push_back(fileText(real).value_or(""));
      emit_(trace::Source{file.source, shown, texts_.back()});
    }
  }
  return {file.source, line, column};
}

SourceFiles::File& SourceFiles::fileNamed(const std::string& name) {
  const auto [entry, isNew] = files_.try_emplace(name);
  if (isNew && !name.empty()) {
    const fs::path file = (folder_ / fromStart(name)).lexically_normal();
    const std::string& path = file.native();
    entry->second.isUsers =
        std::ranges::none_of(kSystemFolders, [&](auto folder) { return path.starts_with(folder); }) &&
        std::ranges::none_of(kForeignParts, [&](auto part) { return path.find(part) != std::string::npos; }) &&
        !isInToolkit(file.parent_path());
  }
  return entry->second;
}

bool SourceFiles::isInToolkit(const fs::path& folder) {
  if (!folder.has_relative_path()) return false;
  if (const auto known = toolkitFolders_.find(folder); known != toolkitFolders_.end()) return known->second;
  std::error_code ignored;
  return toolkitFolders_[folder] = exists(folder / "crt/host_defines.h", ignored) || isInToolkit(folder.parent_path());
}

}  // namespace memlane::symbols
