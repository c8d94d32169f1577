// SPDX-License-Identifier: MIT
#include "core/record/range_set.h"

namespace memlane::record {

std::vector<Range> RangeSet::add(Range range) {
  const auto next = firstByEnd_.upper_bound(range.address);
  if (range.size == 0 || (next != firstByEnd_.end() && between(next->second, next->first).contains(range))) return {};
  std::vector<Range> added;
  Address from = range.address;
  for (const Range& old : remove(range)) {
    if (old.address > from) added.push_back(between(from, old.address));
    from = old.end();
  }
  if (from < range.end()) added.push_back(between(from, range.end()));
  firstByEnd_[range.end()] = range.address;
  return added;
}

std::vector<Range> RangeSet::remove(Range range) {
  std::vector<Range> removed;
  auto next = firstByEnd_.upper_bound(range.address);
  while (range.size > 0 && next != firstByEnd_.end() && next->second < range.end()) {
    const Range old = between(next->second, next->first);
    removed.push_back(old.intersection(range));
    next = firstByEnd_.erase(next);
    if (old.address < range.address) firstByEnd_[range.address] = old.address;
    if (old.end() > range.end()) firstByEnd_[old.end()] = range.end();
  }
  return removed;
}

}  // namespace memlane::record
