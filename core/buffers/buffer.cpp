// SPDX-License-Identifier: MIT
#include "core/buffers/buffer.h"

#include <cstring>

namespace memlane::buffers {
namespace {

using layout::Kind;
using layout::Role;

/// Calls move(stored bytes, their offset in a full row of whole elements, size) for all that `row` stores.
template <class Move>
void forEachStored(const Buffer& buffer, std::uint64_t row, Move move) {
  const layout::Layout& layout = buffer.layout();
  const std::uint64_t elementSize = layout.elementSize();
  for (std::size_t index = 0; index < layout.pieces().size(); ++index) {
    const layout::Piece piece = layout.pieces()[index];
    const layout::Run run = layout.run(row, index);
    if (run.count == 0) return;
    std::byte* first = buffer.at(run.first);
    if (layout.hasPlainRows()) return move(first, 0, run.count * elementSize);
    for (std::uint64_t position = 0; position < run.count; ++position) {
      move(first + (position * run.stride), (layout.columnAt(row, position) * elementSize) + piece.offset, piece.size);
    }
  }
}

}  // namespace

Buffer::Buffer(std::string name, Memory memory, Kind kind, layout::Shape shape)
    : name_(std::move(name)), memory_(memory), layout_(kind, std::move(shape)), blocks_(layout_.partCount()) {
  for (std::size_t index = 0; index < blocks_.size(); ++index) {
    if (kind == Kind::Pitched) {
      blocks_[index] = Block::pitched(memory, layout_.part(index).region);
      layout_ = {kind, layout_.shape(), blocks_[index].pitch()};
    } else {
      blocks_[index] = {memory, layout_.part(index).size()};
    }
    const layout::Part described = layout_.part(index);
    blocks_[index].annotate(name_ + described.suffix, described, kind == Kind::ColumnMajor);
  }
  for (std::size_t index = 0; onHost() && index < blocks_.size() && layout_.part(index).role != Role::Values; ++index) {
    writeTable(index, part(index));
  }
}

void Buffer::writeTable(std::size_t index, std::byte* table) const {
  const Role role = layout_.part(index).role;
  auto* pointers = reinterpret_cast<std::byte**>(table);
  auto* numbers = reinterpret_cast<std::int32_t*>(table);
  if (role == Role::RowOffsets) *numbers++ = 0;
  for (std::uint64_t row = 0; row < layout_.rowCount(); ++row) {
    const layout::Run run = layout_.run(row);
    if (role == Role::RowPointers) *pointers++ = at(run.first);
    if (role == Role::RowOffsets) *numbers++ = static_cast<std::int32_t>(layout_.rowOffset(row + 1));
    for (std::uint64_t position = 0; role == Role::ColumnIndices && position < run.count; ++position) {
      *numbers++ = static_cast<std::int32_t>(layout_.columnAt(row, position));
    }
  }
}

void Buffer::readRow(std::uint64_t row, std::span<std::byte> elements) const {
  std::ranges::fill(elements, std::byte{});
  forEachStored(*this, row, [&](const std::byte* stored, std::uint64_t offset, std::uint64_t size) {
    std::memcpy(&elements[offset], stored, size);
  });
}

void Buffer::writeRow(std::uint64_t row, std::span<const std::byte> elements) {
  forEachStored(*this, row, [&](std::byte* stored, std::uint64_t offset, std::uint64_t size) {
    std::memcpy(stored, &elements[offset], size);
  });
}

}  // namespace memlane::buffers
