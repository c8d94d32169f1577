#include "core/symbols/source_files.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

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

/// nvcc 13.1 writes each byte of a non-ASCII name as three octal digits, with no backslash: é becomes 303251.
std::string withOctalDecoded(std::string_view name) {
  std::string decoded;
  int missing = 0;  // bytes of a UTF-8 sequence
  while (!name.empty()) {
    const auto byteAt = [&](std::size_t at) {
      unsigned value = 0;
      const std::string_view digits = name.substr(std::min(at, name.size()), 3);
      return std::from_chars(digits.begin(), digits.end(), value, 8).ptr - digits.begin() == 3 ? value : 0;
    };
    if (missing == 0 && byteAt(0) >= 0xc2 && byteAt(0) <= 0xf4 && byteAt(3) >> 6 == 2) {
      missing = std::countl_one(static_cast<std::uint8_t>(byteAt(0)));
    }
    decoded += missing > 0 ? static_cast<char>(byteAt(0)) : name.front();
    name.remove_prefix(std::min<std::size_t>(missing > 0 ? 3 : 1, name.size()));
    missing = std::max(missing - 1, 0);
  }
  return decoded;
}

}  // namespace

bool SourceFiles::isUsers(const std::string& name) { return fileNamed(name).isUsers; }

trace::Location SourceFiles::locate(const std::string& name, std::uint32_t line, std::uint32_t column) {
  File& file = fileNamed(name);
  if (!file.isUsers) return {};
  if (file.source == 0) {
    std::error_code ignored;
    fs::path given = fromStart(name);
    if (!exists(folder_ / given, ignored) && exists(folder_ / withOctalDecoded(given.native()), ignored)) {
      given = withOctalDecoded(given.native());
    }
    const fs::path real = weakly_canonical(folder_ / given, ignored);
    const auto [known, isNew] = sources_.emplace(real.empty() ? given : real, sources_.size() + 1);
    file.source = known->second;
    if (isNew) {
      fs::path shown = given.lexically_normal();
      if (const fs::path inside = shown.lexically_relative(folder_); !inside.empty() && *inside.begin() != "..") {
        shown = inside;
      }
      texts_.push_back(fileText(real).value_or(""));
      // The compiler counts lines by carriage returns too.
      if (texts_.back().find('\n') == std::string::npos) std::ranges::replace(texts_.back(), '\r', '\n');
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
