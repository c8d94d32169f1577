#pragma once

#include <functional>
#include <span>
#include <unordered_set>

#include "core/record/drain/child.h"
#include "core/trace/raw_records.h"

namespace memlane::record {

/// Cuts the environment's values out of records, wherever the program has copied them to.
class Scrubber {
 public:
  /// Any run of this many bytes of a value is cut. Shorter ones turn up in ordinary data by chance.
  static constexpr std::size_t kShortestSecret = 6;

  explicit Scrubber(const Environment& environment);

  /// Bytes that were seen in memory go on as the pieces around each cut. Elsewhere the cut bytes become zeros.
  void pass(trace::RawRecord&& record, const std::function<void(trace::RawRecord&&)>& onRecord) const;

 private:
  /// As offsets: in order, and apart.
  [[nodiscard]] std::vector<layout::Range> findSecrets(std::span<const std::uint8_t> bytes) const;
  [[nodiscard]] std::vector<std::pair<Address, trace::Bytes>> cut(Address address, trace::Bytes bytes) const;
  void blank(std::span<std::uint8_t> bytes) const;
  void blank(trace::Action& action) const;

  std::unordered_set<std::uint64_t> runs_;
  std::vector<bool> hashes_;  ///< of the runs, to pass over most bytes quickly
};

}  // namespace memlane::record
