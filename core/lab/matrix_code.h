#pragma once

#include "core/lab/experiment.h"

namespace memlane::lab {

/// The CUDA source that handles one matrix of a saved program. Its expressions may use the loop variables `r` and `c`,
/// and the constants and tables that programFor declares. Statements come as whole lines, not indented.
class MatrixCode {
 public:
  MatrixCode(std::string name, layout::Kind kind, buffers::Memory memory, const RoundTrip& trip);

  [[nodiscard]] const layout::Layout& layout() const { return layout_; }
  [[nodiscard]] bool isRagged() const { return !layout_.shape().rowOffsets.empty(); }
  [[nodiscard]] bool usesOffsets() const;
  /// The rows in all slices together.
  [[nodiscard]] std::string rowCount() const;

  [[nodiscard]] std::string allocation() const;
  [[nodiscard]] std::string release() const;
  /// Sends a device matrix its row pointers, offsets and columns.
  [[nodiscard]] std::string tableUploads() const;

  /// The pointer to a piece's block, and that block's size.
  [[nodiscard]] std::string pointer(std::size_t piece) const;
  [[nodiscard]] std::string size(std::size_t piece) const;
  [[nodiscard]] std::string pitch() const;
  [[nodiscard]] std::string row() const;
  [[nodiscard]] std::string rowLength() const { return isRagged() ? "length(r)" : "columns"; }
  [[nodiscard]] std::string rowSize() const;
  [[nodiscard]] std::string field(std::size_t index) const;

 private:
  [[nodiscard]] std::string typeOf(std::size_t piece) const;
  [[nodiscard]] std::string allocate(const std::string& target, const std::string& type, const std::string& size) const;
  [[nodiscard]] std::string declare(const std::string& name, const std::string& type, const std::string& size) const;
  [[nodiscard]] std::string free(const std::string& pointer) const;
  [[nodiscard]] std::string pitchedAllocation() const;
  [[nodiscard]] std::string eachRow(const std::string& statement) const;

  std::string name_;
  buffers::Memory memory_;
  layout::Layout layout_;
};

}  // namespace memlane::lab
