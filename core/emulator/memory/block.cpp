// SPDX-License-Identifier: MIT
#include "core/emulator/memory/block.h"

namespace memlane::emulator {

WrittenBytes::WrittenBytes(std::uint64_t size, bool alwaysWritten)
    : size_(size), alwaysWritten_(alwaysWritten), prefix_(alwaysWritten ? size : 0), set_(alwaysWritten ? 0 : size) {}

void WrittenBytes::refresh() {
  std::uint64_t known = prefix_.load();
  prefix_.compare_exchange_strong(known, set_.nextAbsent(known, size_));
}

void WrittenBytes::unmark(std::uint64_t offset, std::uint64_t count) {
  if (alwaysWritten_ || count == 0) return;
  set_.erase(offset, count);
  if (offset < prefix_.load()) prefix_.store(0);
}

std::vector<layout::Range> WrittenBytes::gaps(std::uint64_t offset, std::uint64_t count) const {
  std::vector<layout::Range> found;
  if (complete()) return found;
  const std::uint64_t end = offset + count;
  for (std::uint64_t first = set_.nextAbsent(offset, end); first < end;) {
    const std::uint64_t last = set_.nextPresent(first, end);
    found.push_back({first, last - first});
    first = set_.nextAbsent(last, end);
  }
  return found;
}

}  // namespace memlane::emulator
