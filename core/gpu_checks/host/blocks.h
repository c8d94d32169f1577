// SPDX-License-Identifier: MIT
// The program's blocks, and which of their bytes have been written.
#pragma once

#include <deque>
#include <functional>
#include <map>

#include "core/gpu_checks/host/scratch.h"
#include "core/trace/calls.h"

namespace memlane::gpu_checks {

struct BlockInfo {
  ptx::Bounds bounds;
  trace::MemoryKind kind = trace::MemoryKind::Device;
  std::string name;  ///< of a variable
  bool freed = false;

  [[nodiscard]] layout::Range range() const { return {bounds.begin, bounds.size}; }
};

/// The blocks as one device's kernels see them. It never changes, so launches that are under way keep theirs.
struct Table {
  std::vector<Block> rows;
  std::vector<BlockInfo> blocks;  ///< by row
  std::uint64_t footprintWords = 0;
  Lease memory;
  std::vector<Lease> writtenBits;
  bool followsAll = true;  ///< false if there was no room for some block's written bits
};

class Blocks {
 public:
  /// Replaces whatever it overlaps. Only a block that `startsUnwritten` is followed.
  void add(BlockInfo block, bool startsUnwritten);
  /// Tells a block from a later one at the same address; 0 if there is none.
  [[nodiscard]] std::uint64_t identityAt(Address address) const;
  void free(Address address, std::uint64_t identity);
  /// Forgets all, as after a reset of the device.
  void clear();

  /// The host has issued a copy or a memset.
  void written(const layout::Region& region);
  /// Something that is not seen may write this block, or any.
  void stopFollowing(Address address);
  void stopFollowingAll();

  /// Brings the device of `scratch` up to date for a launch. Null if there is no room.
  std::shared_ptr<const Table> tableFor(Scratch& scratch);

  /// Visits the parts of `range` that are sure never to have been written. No launch may be under way.
  void visitUnwritten(layout::Range range, const std::function<void(layout::Range)>& visit);

 private:
  struct Entry {
    BlockInfo info;
    std::uint64_t identity = 0;
  };
  /// A block that may have unwritten bytes.
  struct Followed {
    layout::Range range;
    Scratch* scratch = nullptr;  ///< where `bits` are, once a launch has needed them
    Lease bits;
    std::vector<Rows> unmarked;
    std::uint64_t inspections = 0;
  };

  Followed* followedAt(Address address);
  bool bringUpToDate(Scratch& scratch);
  std::shared_ptr<const Table> build(Scratch& scratch);

  std::map<Address, Entry> entries_;
  std::map<Address, Followed> followed_;
  std::deque<std::pair<Address, std::uint64_t>> freed_;  ///< with their identities, oldest first
  std::uint64_t lastIdentity_ = 0;
  std::shared_ptr<const Table> table_;  ///< null if it is out of date
  Scratch* tableScratch_ = nullptr;
  bool hasUnmarked_ = false;
};

}  // namespace memlane::gpu_checks
