// SPDX-License-Identifier: MIT
#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "core/emulator/memory/byte_set.h"
#include "core/trace/calls.h"

namespace memlane::emulator {

/// Which bytes of a block have been given a value. Offsets count from the block's start. Threads may share it.
class WrittenBytes {
 public:
  WrittenBytes(std::uint64_t size, bool alwaysWritten);

  /// True if the whole block is known to be written; refresh() brings that knowledge up to date.
  [[nodiscard]] bool complete() const { return prefix_.load(std::memory_order_relaxed) == size_; }
  void refresh();

  [[nodiscard]] bool covers(std::uint64_t offset, std::uint64_t count) const {
    return complete() || set_.containsAll(offset, count);
  }
  void mark(std::uint64_t offset, std::uint64_t count) {
    if (!complete()) set_.insert(offset, count);
  }
  void unmark(std::uint64_t offset, std::uint64_t count);
  /// The unwritten stretches among those bytes, as offsets.
  [[nodiscard]] std::vector<layout::Range> gaps(std::uint64_t offset, std::uint64_t count) const;

 private:
  std::uint64_t size_;
  bool alwaysWritten_;
  std::atomic<std::uint64_t> prefix_;  ///< every byte before it is written
  ByteSet set_;
};

/// The width and pitch of a block from cudaMallocPitch or cudaMalloc3D, in bytes; zeros for any other.
struct Rows {
  std::uint64_t width = 0;
  std::uint64_t pitch = 0;
};

/// These count against the capacity, and start out unwritten.
constexpr bool isDeviceAllocation(trace::MemoryKind kind) {
  return kind == trace::MemoryKind::Device || kind == trace::MemoryKind::Array;
}

/// Memory that the device can reach.
struct Block {
  Block(layout::Range extent, trace::MemoryKind memory, std::uint8_t* contents)
      : range(extent), kind(memory), bytes(contents), written(extent.size, !isDeviceAllocation(memory)) {}

  layout::Range range;
  trace::MemoryKind kind;
  Rows rows;
  std::string name;     ///< a symbol's name in the PTX
  std::uint8_t* bytes;  ///< where its contents really are
  mutable WrittenBytes written;

  [[nodiscard]] std::uint8_t* at(Address address) const { return bytes + (address - range.address); }
};

}  // namespace memlane::emulator
