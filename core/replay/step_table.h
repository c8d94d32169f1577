#pragma once

#include <deque>
#include <unordered_map>

#include "core/replay/history.h"
#include "core/replay/memory_budget.h"

namespace memlane::replay {

/// The steps of a run. The passes of a loop are mostly alike, and alike steps are stored once.
class StepTable {
 public:
  /// `budget` pays for the steps themselves. It gets back what their strings and lists hold if they are not kept.
  explicit StepTable(MemoryBudget& budget) : budget_(budget) {}

  /// Calls must come in the order of their ids.
  void add(trace::Call call);
  /// Call it after the last add().
  void settle();

  [[nodiscard]] StepIndex size() const { return static_cast<StepIndex>(calls_.size()); }
  [[nodiscard]] StepIndex find(trace::CallId call) const;
  const Step& operator[](StepIndex index) const { return distinct_[slots_[index]]; }
  /// The step, stored apart from any others so that it can be changed.
  Step& edit(StepIndex index);
  /// For a change that suits all steps that are alike.
  std::deque<Step>& distinct() { return distinct_; }

 private:
  void settleOldest();

  MemoryBudget& budget_;
  std::vector<trace::CallId> calls_;
  std::vector<std::uint32_t> slots_;  ///< each settled step's place in distinct_
  std::vector<bool> apart_;
  std::deque<Step> distinct_;
  std::deque<Step> recent_;  ///< not settled, since their results may be still to come
  std::unordered_map<std::size_t, std::uint32_t> slotByHash_;
  trace::Bytes encoded_;
};

}  // namespace memlane::replay
