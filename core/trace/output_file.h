#pragma once

#include <cstdio>
#include <filesystem>
#include <functional>
#include <string_view>

namespace memlane::trace {

/// A file that takes its name only once it is whole, so a failed write never damages an earlier one.
/// Throws std::system_error with the path and the cause.
class OutputFile {
 public:
  /// With Anyone, a new file follows the umask, and one that replaces another keeps its permissions.
  enum class Readers : std::uint8_t { Anyone, OwnerOnly };

  /// Is told where the file will lie until it is committed, before anything is there.
  using OnPartial = std::function<void(const std::filesystem::path&)>;

  explicit OutputFile(std::filesystem::path path, Readers readers = Readers::Anyone, const OnPartial& onPartial = {});
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(const void* data, std::size_t size);
  void flush();
  void commit();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Where it lies until it is committed; empty if it is written in place.
  [[nodiscard]] const std::filesystem::path& partialPath() const { return partial_; }

 private:
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  std::filesystem::path partial_;  ///< empty for a pipe or a device, which is written in place
  std::FILE* file_ = nullptr;
};

void writeFile(const std::filesystem::path& path, std::string_view contents);

}  // namespace memlane::trace
