// SPDX-License-Identifier: MIT
#include "core/record/unwritten.h"

#include "core/record/guarded.h"

namespace memlane::record {
namespace {

constexpr std::uint64_t kLongestRun = 256 * kKiB;
constexpr std::uint64_t kMostBytes = 8 * kMiB;
constexpr std::size_t kMostRuns = 8192;
/// The compiler reports no store to a local array at a constant index, which is how the border of one is filled in.
constexpr std::uint64_t kShortestRunOnStack = 17;

/// Set for the bytes of the runs that no store has been seen to.
constinit Shadow unstored;

template <class Run>
Range rangeOf(const Run& run) {
  return {run.first, run.second.bytes.size()};
}

/// The first run that ends after `address`.
template <class Runs>
auto firstFrom(Runs& runs, Address address) {
  const auto next = runs.upper_bound(address);
  return next != runs.begin() && rangeOf(*std::prev(next)).contains(address) ? std::prev(next) : next;
}

}  // namespace

Range UnwrittenBytes::add(Range range, trace::CallId cause, const std::vector<trace::RawFrame>& frames) {
  range.size = std::min(range.size, kLongestRun);
  for (auto run = firstFrom(runs_, range.address); run != runs_.end() && run->first < range.end();) run = erase(run);
  if (size_ + range.size > kMostBytes || runs_.size() == kMostRuns) return {};

  Run run{cause, readHost(range)};
  range.size = run.bytes.size();
  const auto owner =
      std::ranges::find_if(frames, [&](auto& frame) { return between(frame.rsp, frame.base).contains(range); });
  if (owner != frames.end()) {
    if (range.size < kShortestRunOnStack) return {};
    run.returnSlot = owner->base - kWord;
    run.returnAddress = readWord(run.returnSlot);
  }
  if (range.size == 0) return {};
  unstored.set(range);
  size_ += range.size;
  runs_.emplace(range.address, std::move(run));
  return range;
}

void UnwrittenBytes::forget(Range range) {
  for (auto run = firstFrom(runs_, range.address); run != runs_.end() && run->first < range.end();) {
    unstored.clear(range.intersection(rangeOf(*run)));
    run = range.contains(rangeOf(*run)) ? erase(run) : std::next(run);
  }
}

std::optional<trace::CallId> UnwrittenBytes::causeOf(Range range) {
  if (range.size > kWord || unstored.bits(range.address, range.size) != (1U << range.size) - 1) return std::nullopt;
  const auto run = firstFrom(runs_, range.address);
  if (run == runs_.end()) return std::nullopt;
  if (isUntouched(*run)) return run->second.cause;
  erase(run);
  return std::nullopt;
}

bool UnwrittenBytes::touches(Range range) const {
  const auto run = firstFrom(runs_, range.address);
  return run != runs_.end() && run->first < range.end() && unstored.firstSet(range).has_value();
}

// One byte changed by an unseen store, as a library's are, casts doubt on all the others.
bool UnwrittenBytes::isUntouched(const Runs::value_type& run) {
  const auto& [address, fetched] = run;
  if (fetched.returnSlot != 0 && readWord(fetched.returnSlot) != fetched.returnAddress) return false;
  const trace::Bytes now = readHost(rangeOf(run));
  for (std::size_t i = 0; i < now.size(); ++i) {
    if (now[i] != fetched.bytes[i] && unstored.bits(address + i, 1) != 0) return false;
  }
  return now.size() == fetched.bytes.size();
}

UnwrittenBytes::Runs::iterator UnwrittenBytes::erase(Runs::iterator run) {
  unstored.clear(rangeOf(*run));
  size_ -= run->second.bytes.size();
  return runs_.erase(run);
}

}  // namespace memlane::record
