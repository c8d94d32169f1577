// A trace taken apart, so that it can be filled with nonsense and still pass its checksums.
#pragma once

#include <filesystem>

#include "core/trace/format.h"
#include "core/trace/records.h"

namespace memlane::testing {

struct TraceParts {
  std::vector<trace::Record> records;
  std::vector<trace::Bytes> chunks;

  /// As much as can be read of a file, which may be nothing.
  static TraceParts of(std::string_view file);
  [[nodiscard]] trace::Bytes encodedRecords() const;
  [[nodiscard]] std::string file() const { return fileWith(encodedRecords()); }
  /// The chunks, and any bytes in place of the records.
  [[nodiscard]] std::string fileWith(const trace::Bytes& encoded) const;
};

std::string frameOf(trace::FrameKind kind, const trace::Bytes& plain);

/// Gives bytes a path, with no disk.
class MemoryFile {
 public:
  explicit MemoryFile(std::string_view contents);
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile();

  [[nodiscard]] std::filesystem::path path() const;

 private:
  int descriptor_;
};

}  // namespace memlane::testing
