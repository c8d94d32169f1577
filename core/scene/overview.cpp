#include "core/scene/overview.h"

#include <set>

namespace memlane::scene {
namespace {

using replay::StepIndex;

/// The loop that starts at `first` and covers most steps, or that step alone.
Stop loopAt(const std::vector<std::uint64_t>& sites, StepIndex first, StepIndex end) {
  constexpr StepIndex kLongestBody = 24;
  Stop best{first};
  for (StepIndex body = 1; body <= kLongestBody && first + body < end && first + best.count < end; ++body) {
    StepIndex next = first + body;
    while (next < end && sites[next] == sites[next - body]) ++next;
    const StepIndex passes = (next - first) / body;
    if (passes >= (body == 1 ? 2 : 3) && passes * body > best.count) best = {first, passes * body, passes};
  }
  return best;
}

}  // namespace

std::vector<Stop> stopsOf(const replay::History& history, const rules::Diagnosis& diagnosis) {
  std::vector<std::uint64_t> sites(history.stepCount());
  for (StepIndex step = 0; step < sites.size(); ++step) {
    const trace::Call& call = history.step(step).call;
    sites[step] = (std::uint64_t{call.stack} << 8U) | call.action.index();
  }
  std::set<StepIndex> breaks{history.stepCount()};
  for (const rules::Finding& finding : diagnosis.findings) breaks.insert({finding.step, finding.step + 1});
  std::vector<Stop> stops;
  for (StepIndex step = 0; step < sites.size(); step += stops.back().count) {
    stops.push_back(loopAt(sites, step, *breaks.upper_bound(step)));
  }
  return stops;
}

std::vector<MemorySample> memoryUseOf(const replay::History& history) {
  constexpr StepIndex kMostSamples = 2000;
  // Unsigned sums wrap, so a free may be entered as the negative of its size.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> changes(history.stepCount());
  for (const replay::Allocation& allocation : history.allocations()) {
    if (allocation.kind == trace::MemoryKind::Registered) continue;
    const auto enter = [&](StepIndex step, std::uint64_t change) {
      if (step < changes.size())
        (trace::isHost(allocation.kind) ? changes[step].first : changes[step].second) += change;
    };
    enter(allocation.from.step, allocation.range.size);
    enter(allocation.until.step, -allocation.range.size);
  }
  const StepIndex stepsInSample = (history.stepCount() / kMostSamples) + 1;
  std::vector<MemorySample> samples;
  MemorySample now;
  for (; now.step < changes.size(); ++now.step) {
    now.host += changes[now.step].first;
    now.device += changes[now.step].second;
    if (now.step % stepsInSample == 0) samples.push_back(now);
    samples.back().host = std::max(samples.back().host, now.host);
    samples.back().device = std::max(samples.back().device, now.device);
  }
  return samples;
}

}  // namespace memlane::scene
