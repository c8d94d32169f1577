// SPDX-License-Identifier: MIT
#pragma once

#include <map>

#include "core/record/shadow.h"
#include "core/trace/raw_records.h"

namespace memlane::record {

/// Host bytes that a copy fetched from device memory which nothing had written.
class UnwrittenBytes {
 public:
  /// `frames` are those of the copy. Returns the part that is watched: there are limits, and places where too many
  /// stores go unseen.
  Range add(Range range, trace::CallId cause, const std::vector<trace::RawFrame>& frames);
  /// The bytes were written, or are gone.
  void forget(Range range);

  /// The copy that fetched `range`, if all of it certainly still holds what was fetched.
  std::optional<trace::CallId> causeOf(Range range);
  [[nodiscard]] bool touches(Range range) const;
  /// Needs no lock.
  [[nodiscard]] bool empty() const { return size_.load(std::memory_order_relaxed) == 0; }

 private:
  struct Run {
    trace::CallId cause = 0;
    trace::Bytes bytes;
    /// For bytes on the stack: where their frame's return address is, and what it is while the frame lasts.
    Address returnSlot = 0;
    Address returnAddress = 0;
  };
  using Runs = std::map<Address, Run>;

  static bool isUntouched(const Runs::value_type& run);
  Runs::iterator erase(Runs::iterator run);

  Runs runs_;
  std::atomic<std::uint64_t> size_ = 0;
};

}  // namespace memlane::record
