#pragma once

#include <filesystem>
#include <functional>
#include <span>

#include "core/trace/records.h"

namespace memlane::trace {

/// Reads a trace up to its end, or up to the place where it was cut. It keeps its own copy of the file, which may then
/// be overwritten.
class Reader {
 public:
  /// Throws std::runtime_error, naming the path, for a file that cannot be read.
  explicit Reader(const std::filesystem::path& path);
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader() = default;

  /// Hands over each record in order. Call it once. Throws FormatError for a file that is no trace, is damaged, is
  /// past a limit or is from a newer version.
  void readRecords(const std::function<void(Record&&)>& receive);
  /// The bytes of a chunk, once readRecords has begun; empty for an unknown id. Safe to call from several threads.
  [[nodiscard]] Bytes chunk(ChunkId id) const;
  /// The whole file, as it was opened.
  [[nodiscard]] std::span<const std::uint8_t> file() const;

 private:
  struct Frame {
    std::span<const std::uint8_t> stored;
    std::uint32_t plainSize = 0;
  };
  /// Checks every frame, keeps those of chunks, and returns those of records.
  std::vector<Frame> findFrames();
  static Bytes expand(const Frame& frame);

  std::string file_;
  std::vector<Frame> chunks_;
};

}  // namespace memlane::trace
