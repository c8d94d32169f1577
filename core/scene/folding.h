#pragma once

#include <cstdint>
#include <vector>

namespace memlane::scene {

/// One row or column that is shown, or several that are folded into one.
struct Span {
  std::uint64_t first = 0;
  std::uint64_t count = 1;
  [[nodiscard]] bool folded() const { return count > 1; }
  bool operator==(const Span&) const = default;
};

/// Covers 0 to `count` with at most `budget` spans, and never fewer than three if there are that many.
/// `anchors` are shown, the earlier ones for preference, and then their neighbours.
std::vector<Span> fold(std::uint64_t count, const std::vector<std::uint64_t>& anchors, std::size_t budget);

}  // namespace memlane::scene
