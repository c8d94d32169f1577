// SPDX-License-Identifier: MIT
#pragma once

#include <deque>
#include <map>
#include <set>

#include "core/record/address.h"
#include "core/trace/calls.h"

namespace memlane::record {

/// Memory that asynchronous work uses, and that the host has not yet waited for.
struct PendingUse {
  trace::CallId call = 0;
  trace::StreamId stream = trace::kDefaultStream;
  Region region;
  bool writes = false;
};

/// Follows the order that streams and events promise. Where it cannot know, as with a stream whose flags it was not
/// told, it takes the work for finished: it may miss a race, but makes none up.
class Ordering {
 public:
  /// Call for all work and every event, before the rest.
  void enqueue(trace::CallId call, trace::StreamId stream);
  void addUse(const PendingUse& use);
  void apply(trace::CallId call, trace::StreamId stream, const trace::Order& order);
  void waitForStream(trace::StreamId stream);
  void waitForDevice();

  /// Says that a stream neither waits for the default one nor holds it up.
  void setNonBlocking(trace::StreamId stream, bool nonBlocking);
  /// Whether `use` is finished before anything that is put in `stream` from now on starts.
  bool comesBefore(const PendingUse& use, trace::StreamId stream);

  /// Oldest first.
  [[nodiscard]] const std::deque<PendingUse>& uses() const { return uses_; }

 private:
  /// The last call of each stream that is known to come before some point.
  using Clock = std::map<trace::StreamId, trace::CallId>;

  Clock& tailOf(trace::StreamId stream);
  void waitFor(const Clock& clock);

  std::map<trace::StreamId, Clock> streams_;
  std::map<std::uint64_t, Clock> events_;
  std::deque<PendingUse> uses_;
  std::set<trace::StreamId> nonBlocking_;
};

}  // namespace memlane::record
