// SPDX-License-Identifier: MIT
#pragma once

#include "core/buffers/block.h"

namespace memlane::buffers {

/// A matrix that owns the blocks of its layout, all in one kind of memory. Its values start out unwritten. Its tables
/// of row pointers, offsets and columns are filled in at once where the host can reach them, and else by copy().
class Buffer {
 public:
  /// `name` is what a recording calls it. Throws as Layout and Block do.
  Buffer(std::string name, Memory memory, layout::Kind kind, layout::Shape shape);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] Memory memory() const { return memory_; }
  [[nodiscard]] bool onHost() const { return memory_ != Memory::Device; }
  /// With the pitch that the allocation came back with.
  [[nodiscard]] const layout::Layout& layout() const { return layout_; }

  template <class T = std::byte>
  [[nodiscard]] T* part(std::size_t index) const {
    return blocks_[index].data<T>();
  }
  [[nodiscard]] std::byte* at(layout::Place place) const { return part(place.part) + place.offset; }

  /// Writes what the table at part `index` must hold to `table`, in host memory.
  void writeTable(std::size_t index, std::byte* table) const;

  /// Row `row` as consecutive elements, with zeros for what is not stored. For buffers that are onHost().
  void readRow(std::uint64_t row, std::span<std::byte> elements) const;
  void writeRow(std::uint64_t row, std::span<const std::byte> elements);

 private:
  std::string name_;
  Memory memory_;
  layout::Layout layout_;
  std::vector<Block> blocks_;
};

}  // namespace memlane::buffers
