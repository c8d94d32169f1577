#include "core/scene/recent_moments.h"

namespace memlane::scene {

std::shared_ptr<const replay::Moment> RecentMoments::at(const replay::History& history, replay::When when) {
  constexpr std::size_t kMostKept = 8;
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(moments_, when, &replay::Moment::when);
  if (found != moments_.end()) return *found;
  if (moments_.size() == kMostKept) moments_.pop_front();
  return moments_.emplace_back(std::make_shared<const replay::Moment>(history, when));
}

}  // namespace memlane::scene
