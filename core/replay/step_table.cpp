#include "core/replay/step_table.h"

#include "core/trace/codec.h"

namespace memlane::replay {
namespace {

constexpr std::size_t kRecentSteps = 64;
constexpr std::size_t kRememberedHashes = 1 << 14;

}  // namespace

void StepTable::add(trace::Call call) {
  calls_.push_back(std::exchange(call.id, 0));
  recent_.push_back({std::move(call)});
  if (recent_.size() > kRecentSteps) settleOldest();
}

void StepTable::settle() {
  while (!recent_.empty()) settleOldest();
}

void StepTable::settleOldest() {
  encoded_.clear();
  trace::Encoder(encoded_).put(recent_.front());
  const std::size_t hash =
      std::hash<std::string_view>()({reinterpret_cast<const char*>(encoded_.data()), encoded_.size()});
  if (slotByHash_.size() >= kRememberedHashes) slotByHash_.clear();
  const auto [known, isNew] = slotByHash_.try_emplace(hash, static_cast<std::uint32_t>(distinct_.size()));
  if (isNew) {
    budget_.take(sizeof(Step));
    distinct_.push_back(std::move(recent_.front()));
  } else {
    budget_.giveBack(MemoryBudget::heldBy(recent_.front()));
  }
  slots_.push_back(known->second);
  apart_.push_back(false);
  recent_.pop_front();
}

StepIndex StepTable::find(trace::CallId call) const {
  if (!calls_.empty() && calls_.back() == call) return size() - 1;
  const auto found = std::ranges::lower_bound(calls_, call);
  return found != calls_.end() && *found == call ? static_cast<StepIndex>(found - calls_.begin()) : kNoStep;
}

Step& StepTable::edit(StepIndex index) {
  if (index >= slots_.size()) return recent_[index - slots_.size()];
  if (!apart_[index]) {
    budget_.take(sizeof(Step) + MemoryBudget::heldBy((*this)[index]));
    distinct_.push_back((*this)[index]);
    slots_[index] = static_cast<std::uint32_t>(distinct_.size() - 1);
    apart_[index] = true;
  }
  return distinct_[slots_[index]];
}

}  // namespace memlane::replay
