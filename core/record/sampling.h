// SPDX-License-Identifier: MIT
// Which steps have their bytes recorded, and which bytes.
#pragma once

#include <vector>

#include "core/record/address.h"

namespace memlane::record {

/// Names a size in bytes. Blocks of that very size are never sampled.
inline constexpr const char* kFullSizeVariable = "MEMLANE_FULL_SIZE";
/// That size, or 0.
std::uint64_t fullSize();

/// Names the bytes of memory that a process may record, if that is less than kUsualBudget.
inline constexpr const char* kBudgetVariable = "MEMLANE_BUDGET";
inline constexpr std::uint64_t kUsualBudget = 96 * kMiB;
std::uint64_t captureBudget();

/// All of `range` if it is at most `whole` bytes long, else its ends and an even sample between them.
std::vector<Range> sampleOf(Range range, std::uint64_t whole);
/// Likewise, but where the rows lie far apart, some of the rows.
std::vector<Range> sampleOf(const Region& region, std::uint64_t whole);

/// Bytes that may still be recorded. The less is left, the less often and the less is taken.
class Budget {
 public:
  explicit Budget(std::uint64_t total) : total_(total) {}

  /// Whether to capture a site's `visit`, counted from 1.
  [[nodiscard]] bool allows(std::uint64_t visit) const;
  /// Likewise for visits that went wrong, which may overdraw a little.
  [[nodiscard]] bool allowsTrouble(std::uint64_t visit) const;
  /// `size`, or less.
  [[nodiscard]] std::uint64_t scaled(std::uint64_t size) const;
  [[nodiscard]] bool exhausted() const { return spent_ >= total_; }
  void spend(std::uint64_t bytes) { spent_ += bytes; }
  void renew() { spent_ = 0; }

 private:
  std::uint64_t total_;
  std::uint64_t spent_ = 0;
};

}  // namespace memlane::record
