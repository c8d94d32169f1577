#pragma once

#include <filesystem>

namespace memlane::run {

/// A new folder, for its owner alone, that goes with all it holds. Its path is safe to hand to nvcc.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace memlane::run
