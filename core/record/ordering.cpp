// SPDX-License-Identifier: MIT
#include "core/record/ordering.h"

namespace memlane::record {
namespace {

constexpr std::size_t kMostUses = 256;
constexpr std::size_t kMostStreams = 64;
constexpr std::size_t kMostEvents = 4096;

template <class Clock>
void join(Clock& clock, const Clock& other) {
  for (const auto& [stream, call] : other) clock[stream] = std::max(clock[stream], call);
}

}  // namespace

void Ordering::enqueue(trace::CallId call, trace::StreamId stream) {
  if (streams_.size() > kMostStreams || events_.size() > kMostEvents) waitForDevice();
  if (!uses_.empty()) tailOf(stream)[stream] = call;
}

void Ordering::addUse(const PendingUse& use) {
  tailOf(use.stream)[use.stream] = use.call;
  if (uses_.size() == kMostUses) uses_.pop_front();
  uses_.push_back(use);
}

void Ordering::apply(trace::CallId call, trace::StreamId stream, const trace::Order& order) {
  using Kind = trace::Order::Kind;
  enqueue(call, stream);
  if (uses_.empty()) return;
  switch (order.kind) {
    case Kind::WaitForDevice:
    case Kind::Reset: waitForDevice(); break;
    case Kind::HostFunction:  // it may tell any thread that the stream has come this far
    case Kind::WaitForStream: waitForStream(stream); break;
    case Kind::WaitForEvent: waitFor(events_[order.event]); break;
    case Kind::RecordEvent: events_[order.event] = tailOf(stream); break;
    case Kind::StreamWaitsForEvent: join(tailOf(stream), events_[order.event]); break;
  }
}

void Ordering::waitForStream(trace::StreamId stream) {
  if (!uses_.empty()) waitFor(tailOf(stream));
}

void Ordering::waitForDevice() {
  uses_.clear();
  streams_.clear();
  events_.clear();
}

void Ordering::setNonBlocking(trace::StreamId stream, bool nonBlocking) {
  nonBlocking_.erase(stream);
  if (nonBlocking) nonBlocking_.insert(stream);
}

bool Ordering::comesBefore(const PendingUse& use, trace::StreamId stream) {
  return tailOf(stream)[use.stream] >= use.call;
}

Ordering::Clock& Ordering::tailOf(trace::StreamId stream) {
  Clock& tail = streams_[stream];
  if (nonBlocking_.contains(stream)) return tail;
  if (stream != trace::kDefaultStream) {
    join(tail, streams_[trace::kDefaultStream]);
  } else {
    for (const auto& other : streams_) {
      if (!nonBlocking_.contains(other.first)) join(tail, other.second);
    }
  }
  return tail;
}

void Ordering::waitFor(const Clock& clock) {
  std::erase_if(uses_, [&](const PendingUse& use) {
    const auto reached = clock.find(use.stream);
    return reached != clock.end() && reached->second >= use.call;
  });
  if (uses_.empty()) waitForDevice();  // the clocks only matter to uses
}

}  // namespace memlane::record
