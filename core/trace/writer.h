#pragma once

#include <filesystem>
#include <memory>

#include "core/trace/output_file.h"
#include "core/trace/raw_records.h"

namespace memlane::trace {

/// Writes a trace, readable by its owner alone. It grows beside `path` and takes that name in finish(), so a failed
/// write never damages an earlier file. Throws std::system_error.
class Writer {
 public:
  explicit Writer(const std::filesystem::path& path, const OutputFile::OnPartial& onPartial = {});
  Writer(const Writer&) = delete;
  Writer& operator=(const Writer&) = delete;
  ~Writer();

  void write(const Record& record);
  /// Stores the bytes, unless the trace has them already, and writes their Snapshot.
  void write(const RawBytes& bytes);
  /// From here on, the unfinished file opens with all that was written so far.
  void flush();
  void finish();

  /// Of all that was written, before compression.
  [[nodiscard]] std::uint64_t size() const;
  [[nodiscard]] const OutputFile& file() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace memlane::trace
