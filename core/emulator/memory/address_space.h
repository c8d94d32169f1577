// SPDX-License-Identifier: MIT
#pragma once

#include <map>
#include <memory>
#include <span>

#include "core/emulator/memory/block.h"

namespace memlane::emulator {

class Arena;

struct FreedBlock {
  layout::Range range;
  trace::MemoryKind kind = trace::MemoryKind::Device;
};

/// All memory that the emulated device can reach. The host faults on the addresses of Device, Array, Symbol and
/// Constant blocks; Pinned, Managed and Registered ones are ordinary memory, and always count as written.
///
/// Const members may run on several threads, also during a launch. The caller keeps the others apart from everything.
class AddressSpace {
 public:
  static constexpr std::uint64_t kAlignment = 512;

  /// Settles for a smaller capacity where address space is limited (ulimit -v).
  /// Throws std::runtime_error, with a sentence for the user, if there is next to none.
  explicit AddressSpace(std::uint64_t capacity);
  ~AddressSpace();

  [[nodiscard]] std::uint64_t capacity() const { return capacity_; }
  /// Bytes of the capacity that Device and Array blocks take up.
  [[nodiscard]] std::uint64_t used() const { return used_; }
  static constexpr std::uint64_t pitchFor(std::uint64_t width) {
    return (width + kAlignment - 1) / kAlignment * kAlignment;
  }

  /// A block of zeros, of any kind above but Registered; null if it does not fit. `size` must not be 0.
  /// Device and Array blocks start out unwritten. A block stays where it is until it is released.
  const Block* allocate(trace::MemoryKind kind, std::uint64_t size, Rows rows = {}, std::string name = {});
  /// Lets kernels reach the host's own memory; null if `range` overlaps a block.
  const Block* registerHost(layout::Range range);
  /// Frees or unregisters.
  void release(const Block& block);

  /// The live block that holds `address`, or null.
  [[nodiscard]] const Block* find(Address address) const;
  /// The last live block that starts at or before `address`, or null.
  [[nodiscard]] const Block* findAtOrBefore(Address address) const;
  /// The freed block that held `address`, unless part of it has been handed out again.
  [[nodiscard]] std::optional<FreedBlock> findFreed(Address address) const;
  [[nodiscard]] std::vector<const Block*> blocks() const;
  /// True for all that the host cannot touch, whether or not a block is there.
  [[nodiscard]] bool isDeviceAddress(Address address) const;
  /// Where a kernel's stray access really lands: a GPU maps whole pages around its blocks. Null where it would fault.
  [[nodiscard]] std::uint8_t* landing(Address address) const;

  // In these, a range that starts in a block must end in it. One that starts in none is the host's own memory, and is
  // simply accessed.
  void read(Address source, std::span<std::uint8_t> bytes) const;
  void write(Address destination, std::span<const std::uint8_t> bytes) const;
  void fill(layout::Range destination, std::uint8_t value) const;
  /// Bytes that were never written stay so at the destination. The ranges may overlap.
  void copy(Address destination, Address source, std::uint64_t size) const;
  /// The parts of `range` that lie in a block and were never written.
  [[nodiscard]] std::vector<layout::Range> unwritten(layout::Range range) const;

 private:
  [[nodiscard]] Arena& arenaFor(trace::MemoryKind kind) const;
  [[nodiscard]] std::uint8_t* bytesAt(Address address) const;
  void markWritten(layout::Range range) const;
  const Block* add(std::unique_ptr<Block> block);

  std::uint64_t capacity_;
  std::uint64_t used_ = 0;
  std::unique_ptr<Arena> device_;
  std::unique_ptr<Arena> symbols_;
  std::unique_ptr<Arena> hostVisible_;
  std::map<Address, std::unique_ptr<Block>> blocks_;
  std::map<Address, FreedBlock> freed_;
};

}  // namespace memlane::emulator
