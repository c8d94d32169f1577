// SPDX-License-Identifier: MIT
#pragma once

#include <array>
#include <map>
#include <span>
#include <vector>

#include "core/record/address.h"

namespace memlane::record {

enum class HeapFunction : std::uint8_t { Malloc, Calloc, Realloc, Aligned, New, NewArray };

struct HeapBlock {
  Address address = 0;
  std::uint64_t size = 0;
  std::uint16_t slack = 0;  ///< bytes after the block that belong to no other
  HeapFunction function = HeapFunction::Malloc;
  bool own = false;        ///< the program's own code asked for it, rather than a library
  bool announced = false;  ///< the trace knows of it
  bool narrated = false;   ///< its allocation is a step, with a stack
  bool freed = false;

  [[nodiscard]] Range range() const { return {address, size}; }
};

/// The heap's blocks. A freed one stays until its memory is used again.
class HeapTable {
 public:
  /// Every block starts at a multiple of this.
  static constexpr std::uint64_t kAlignment = alignof(std::max_align_t);

  /// Forgets the blocks that it overlaps. Earlier pointers into the table become invalid.
  HeapBlock& add(Range range);
  /// The last block that starts at or before `address`, or null.
  HeapBlock* atOrBefore(Address address);
  /// The block, live or freed, that holds `address` or starts there.
  HeapBlock* find(Address address);
  /// No block is known to the trace any longer.
  void forgetAnnouncements();

 private:
  /// The blocks that start in one page, found without a search.
  class Page {
   public:
    HeapBlock& insert(Range range);
    void erase(const HeapBlock& block);
    HeapBlock* atOrBefore(std::uint64_t offset);
    std::span<HeapBlock> blocks() { return blocks_; }

   private:
    static constexpr std::size_t kGranules = kPage / kAlignment;

    std::array<std::uint64_t, kGranules / 64> starts_{};  ///< a bit for each granule
    std::array<std::uint8_t, kGranules> places_{};        ///< in blocks_, of the one that starts in each
    std::vector<HeapBlock> blocks_;
  };
  using Pages = std::map<Address, Page>;

  Page* pageOf(Address address);
  void erase(const HeapBlock& block);

  Pages pages_;  ///< by number; none is empty
  std::array<Pages::value_type*, 8192> recent_{};
};

}  // namespace memlane::record
