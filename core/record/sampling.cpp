// SPDX-License-Identifier: MIT
#include "core/record/sampling.h"

#include <cstdlib>

namespace memlane::record {
namespace {

constexpr std::uint64_t kEarlyVisits = 16;
constexpr std::uint64_t kSamples = 14;
constexpr std::uint64_t kRowsAtEachEnd = 16;

std::uint64_t setting(const char* variable, std::uint64_t otherwise) {
  const char* text = std::getenv(variable);
  return text != nullptr ? std::strtoull(text, nullptr, 10) : otherwise;
}

}  // namespace

std::uint64_t fullSize() {
  static const std::uint64_t kSize = setting(kFullSizeVariable, 0);
  return kSize;
}

std::uint64_t captureBudget() { return setting(kBudgetVariable, kUsualBudget); }

std::vector<Range> sampleOf(Range range, std::uint64_t whole) {
  range = between(range.address, range.end());
  if (range.size == 0) return {};
  if (range.size <= whole || range.size == fullSize()) return {range};
  const std::uint64_t end = whole / 8;
  const std::uint64_t stride = (range.size - (2 * end)) / (kSamples + 1) / kWord * kWord;
  std::vector<Range> pieces{{range.address, end}};
  for (std::uint64_t i = 1; i <= kSamples; ++i) pieces.push_back({range.address + end + (i * stride), whole / 128});
  pieces.push_back({range.end() - end, end});
  return pieces;
}

std::vector<Range> sampleOf(const Region& region, std::uint64_t whole) {
  const std::uint64_t rows = region.rowCount();
  if (rows <= 1 || region.span().size <= whole) return sampleOf(region.span(), whole);
  const std::uint64_t stride = std::max<std::uint64_t>(rows / kSamples, 1);
  const std::uint64_t end = whole / 128;
  std::vector<Range> pieces;
  for (std::uint64_t index = 0; index < rows;) {
    const Range row = region.row(index);
    if (row.size <= 2 * end) {
      pieces.push_back(row);
    } else {
      pieces.insert(pieces.end(), {{row.address, end}, {row.end() - end, end}});
    }
    const bool nearAnEnd = index + 1 < kRowsAtEachEnd || rows - index <= kRowsAtEachEnd;
    index += nearAnEnd ? 1 : std::min(stride, rows - kRowsAtEachEnd - index);
  }
  return pieces;
}

bool Budget::allows(std::uint64_t visit) const {
  if (exhausted()) return false;
  return visit <= scaled(kEarlyVisits) || (std::has_single_bit(visit) && spent_ < total_ / 2);
}

bool Budget::allowsTrouble(std::uint64_t visit) const {
  return spent_ < total_ + (total_ / 4) && (visit <= scaled(kEarlyVisits) || std::has_single_bit(visit));
}

std::uint64_t Budget::scaled(std::uint64_t size) const {
  if (spent_ < total_ / 4) return size;
  return spent_ < total_ / 2 ? size / 4 : size / 16;
}

}  // namespace memlane::record
