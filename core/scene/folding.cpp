#include "core/scene/folding.h"

#include <algorithm>
#include <set>

namespace memlane::scene {
namespace {

std::vector<Span> spansOf(std::uint64_t count, const std::set<std::uint64_t>& shown) {
  std::vector<Span> spans;
  std::uint64_t next = 0;
  for (const std::uint64_t index : shown) {
    if (index > next) spans.push_back({next, index - next});
    spans.push_back({index, 1});
    next = index + 1;
  }
  if (next < count) spans.push_back({next, count - next});
  return spans;
}

}  // namespace

std::vector<Span> fold(std::uint64_t count, const std::vector<std::uint64_t>& anchors, std::size_t budget) {
  budget = std::max<std::size_t>(budget, 3);
  std::set<std::uint64_t> shown;
  const auto show = [&](std::uint64_t index) {
    if (index >= count || !shown.insert(index).second) return;
    if (spansOf(count, shown).size() > budget) shown.erase(index);
  };
  for (const std::uint64_t anchor : anchors) show(anchor);
  show(0);
  const std::set<std::uint64_t> kept = shown;
  // Reading goes forwards, so what follows an anchor is worth more than what comes before it.
  for (std::uint64_t distance = 1; distance < 2 * budget; ++distance) {
    for (const std::uint64_t anchor : kept) show(anchor + distance);
    if (distance % 2 != 0) continue;
    for (const std::uint64_t anchor : kept) show(anchor - (distance / 2));
  }
  return spansOf(count, shown);
}

}  // namespace memlane::scene
