#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "core/replay/moment.h"

namespace memlane::scene {

/// The last few moments of one history. A step is laid out many times over, to fit a slide or a changing window, and
/// with thousands of blocks its moments cost more than all the rest. Safe to share between threads.
class RecentMoments {
 public:
  std::shared_ptr<const replay::Moment> at(const replay::History& history, replay::When when);

 private:
  std::mutex mutex_;
  std::deque<std::shared_ptr<const replay::Moment>> moments_;
};

}  // namespace memlane::scene
