#pragma once

#include <filesystem>
#include <functional>
#include <span>

#include "core/trace/records.h"

namespace memlane::trace {

/// Reads a trace up to its end, or up to the place where it was cut. Throws FormatError for a file that is no trace,
/// is damaged or is from a newer version, and std::system_error for one that cannot be read.
class Reader {
 public:
  explicit Reader(const std::filesystem::path& path);
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader();

  /// Hands over each record in order. Call it once.
  void readRecords(const std::function<void(Record&&)>& receive);
  /// The bytes of a chunk that readRecords has passed; empty for any other id. Safe to call from several threads.
  [[nodiscard]] Bytes chunk(ChunkId id) const;
  /// The whole file, as it was opened.
  [[nodiscard]] std::span<const std::uint8_t> file() const { return file_; }

 private:
  struct Frame {
    std::span<const std::uint8_t> stored;
    std::uint32_t plainSize = 0;
  };
  static Bytes expand(const Frame& frame);

  std::span<const std::uint8_t> file_;
  std::vector<Frame> chunks_;
};

}  // namespace memlane::trace
