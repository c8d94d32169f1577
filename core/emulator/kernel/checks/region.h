// SPDX-License-Identifier: MIT
#pragma once

#include <string_view>

#include "core/emulator/kernel/code/windows.h"
#include "core/emulator/memory/block.h"
#include "core/ptx/access_rules.h"

namespace memlane::emulator::kernel {

/// What one launch has done to a block.
struct Footprint {
  explicit Footprint(std::uint64_t size) : read(size), written(size) {}

  ByteSet read;
  ByteSet written;
};

/// A block, variable or stack that an access must stay within.
struct Region {
  /// How its bytes are found, and what is kept track of.
  enum class Storage : std::uint8_t {
    Plain,   ///< at `bytes`, with nothing tracked
    Block,   ///< at `bytes`, as the whole of `block`
    Shared,  ///< at `offset` in the thread block's shared memory
    Local,   ///< at `offset` in each thread's local memory
  };

  ptx::Bounds bounds;
  Storage storage = Storage::Plain;
  trace::MemoryKind kind = trace::MemoryKind::Device;
  bool freed = false;
  bool lasting = true;  ///< it stays as it is for the whole launch
  std::string_view name;
  std::uint8_t* bytes = nullptr;
  std::uint64_t offset = 0;
  const Block* block = nullptr;
  Footprint* footprint = nullptr;

  [[nodiscard]] layout::Range range() const { return {bounds.begin, bounds.size}; }
  /// A region of no bytes still holds a pointer to its start.
  [[nodiscard]] bool holds(Address address) const {
    return address - bounds.begin < bounds.size || address == bounds.begin;
  }
  [[nodiscard]] bool isDynamicShared() const { return bounds.begin == kDynamicShared; }
};

}  // namespace memlane::emulator::kernel
