// SPDX-License-Identifier: MIT
#pragma once

#include <array>
#include <map>
#include <vector>

#include "core/record/address.h"

namespace memlane::record {

enum class HeapFunction : std::uint8_t { Malloc, Calloc, Realloc, Aligned, New, NewArray };

/// Packed, since a program may have tens of millions.
struct HeapBlock {
  Address address : 48;
  std::uint64_t slack : 16;  ///< bytes after the block that belong to no other
  std::uint64_t size : 48;
  HeapFunction function : 8;
  bool own : 1;        ///< the program's own code asked for it, rather than a library
  bool announced : 1;  ///< the trace knows of it
  bool narrated : 1;   ///< its allocation is a step, with a stack
  bool freed : 1;

  [[nodiscard]] Range range() const { return {address, size}; }
};

/// The heap's blocks. A freed one stays until its memory is used again.
class HeapTable {
 public:
  /// Forgets the blocks that it overlaps. Earlier pointers into the table become invalid.
  HeapBlock& add(const HeapBlock& block);
  /// The last block that starts at or before `address`, or null.
  HeapBlock* atOrBefore(Address address);
  /// The block, live or freed, that holds `address` or starts there.
  HeapBlock* find(Address address);
  /// No block is known to the trace any longer.
  void forgetAnnouncements();

 private:
  using Pages = std::map<Address, std::vector<HeapBlock>>;

  /// The last page in use at or before that of `address`, or the end.
  Pages::iterator pageAtOrBefore(Address address);
  void erase(const HeapBlock& block);

  Pages pages_;  ///< by the page in which they start, in order; none is empty
  std::array<std::optional<Pages::iterator>, 1024> recent_;
};

}  // namespace memlane::record
