#pragma once

#include <filesystem>

#include "core/record/drain/chore.h"

namespace memlane::run {

/// A new folder, for its owner alone, that goes with all it holds, even if memlane is killed.
/// Its path is safe to hand to nvcc.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  record::Chore chore_;
};

}  // namespace memlane::run
