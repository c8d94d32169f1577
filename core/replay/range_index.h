#pragma once

#include <bit>
#include <map>
#include <span>

#include "core/replay/history.h"

namespace memlane::replay {

/// Finds what has happened to a range of addresses up to some time. Loops touch the same few ranges again and again,
/// so entries are kept in time order under each distinct range. Ranges are grouped by the magnitude of their size,
/// which bounds how far before an address a search must start.
template <class Value>
class RangeIndex {
 public:
  struct Entry {
    When when;
    Value value;
  };

  void add(Range range, When when, Value value) {
    if (range.size == 0) return;
    auto& entries = groups_[std::bit_floor(range.size)][{range.address, range.size}];
    entries.insert(std::ranges::upper_bound(entries, when, {}, &Entry::when), {when, std::move(value)});
  }

  /// Calls `visit(range, entries)` for each distinct range that overlaps `wanted` and has entries up to `when`.
  template <class Visit>
  void visit(Range wanted, When when, Visit visit) const {
    for (const auto& [magnitude, ranges] : groups_) {
      const Address earliest = wanted.address / 2 > magnitude ? wanted.address - (2 * magnitude) : 0;
      for (auto at = ranges.lower_bound({earliest, 0}); at != ranges.end() && at->first.first < wanted.end(); ++at) {
        const Range range{at->first.first, at->first.second};
        if (!range.overlaps(wanted)) continue;
        const auto& entries = at->second;
        const std::span<const Entry> past(entries.begin(), std::ranges::upper_bound(entries, when, {}, &Entry::when));
        if (!past.empty()) visit(range, past);
      }
    }
  }

 private:
  std::map<std::uint64_t, std::map<std::pair<Address, std::uint64_t>, std::vector<Entry>>> groups_;
};

}  // namespace memlane::replay
