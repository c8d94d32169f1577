#pragma once

#include <filesystem>
#include <optional>

#include "core/run/build/cache.h"

namespace memlane::run {

/// An installation of nvcc.
class Toolkit {
 public:
  explicit Toolkit(const std::filesystem::path& nvcc);

  /// Looks in PATH, CUDA_HOME, CUDA_PATH and /usr/local/cuda, then for a fetched one, and for the one that memlane
  /// was built with. Passes over those before CUDA 12.
  static std::optional<Toolkit> find();
  /// Where `memlane doctor --fetch-nvcc` puts one, under XDG_DATA_HOME.
  static std::filesystem::path fetchFolder();
  static Words fetchCommand();
  /// What the user agrees to first.
  static std::string fetchQuestion();
  /// Throws RequestError if there is none.
  static Toolkit require();

  [[nodiscard]] const std::filesystem::path& nvcc() const { return nvcc_; }
  [[nodiscard]] std::filesystem::path root() const { return nvcc_.parent_path().parent_path(); }
  /// `kind` is "lib" or "include".
  [[nodiscard]] std::filesystem::path folder(const std::string& kind) const;
  /// Changes whenever the same command might give another result. Starts nothing.
  [[nodiscard]] Digest identity() const;

  /// Such as "13.0". Starts nvcc.
  [[nodiscard]] std::string version() const;
  /// Such as 75, 80 and 86, ascending. Starts nvcc.
  [[nodiscard]] std::vector<int> architectures() const;

 private:
  std::filesystem::path nvcc_;
};

}  // namespace memlane::run
