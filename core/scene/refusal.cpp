#include "core/scene/refusal.h"

#include <fmt/format.h>

#include <cstring>

#include "core/rules/evidence/launch_limits.h"

namespace memlane::scene {

std::optional<BadExtent> badExtentOf(const replay::Step& step) {
  const auto* launch = step.as<trace::Launch>();
  if (launch == nullptr || !step.failed()) return std::nullopt;
  if (volume(launch->grid) == 0) return BadExtent{true, 0, "a grid needs at least 1 block"};
  if (volume(launch->block) == 0) return BadExtent{false, 0, "a block needs at least 1 thread"};
  struct Limit {
    bool inGrid;
    std::uint64_t value;
    std::uint64_t most;
    const char* what;
  };
  const std::array<Limit, 5> limits{{{false, volume(launch->block), rules::kThreadsPerBlock, "threads in a block"},
                                     {false, launch->block.z, rules::kBlockDepth, "threads in z"},
                                     {true, launch->grid.x, rules::kGridWidth, "blocks in x"},
                                     {true, launch->grid.y, rules::kGridHeight, "blocks in y"},
                                     {true, launch->grid.z, rules::kGridHeight, "blocks in z"}}};
  for (const auto& [inGrid, value, most, what] : limits) {
    if (value > most) return BadExtent{inGrid, value, fmt::format("{} {}; the limit is {}", value, what, most)};
  }
  return std::nullopt;
}

std::optional<Remark> remarkOnHandle(const Stage& stage, Range variable) {
  constexpr std::uint64_t kDisableTiming = 2;
  std::uint64_t handle = 0;
  if (variable.size != sizeof handle) return std::nullopt;
  const replay::History& history = stage.history();
  const replay::Contents contents = history.read(variable, replay::before(stage.index()));
  std::memcpy(&handle, contents.bytes.data(), sizeof handle);
  if (!contents.known() || handle == 0) return std::nullopt;
  for (StepIndex earlier = stage.index(); earlier-- > 0;) {
    const replay::Step& step = history.step(earlier);
    const auto* call = step.as<trace::OtherCall>();
    if (call == nullptr || call->arguments.empty() || !step.succeeded()) continue;
    const std::string line = stage.lineText(history.location(earlier));
    if (step.call.name.ends_with("Destroy") && call->arguments.front() == handle) {
      return Remark{fmt::format("destroyed on {}", line), Tone::Wrong};
    }
    if (step.call.name.find("Create") == std::string::npos || step.result->address != handle) continue;
    const bool cannotTime = stage.step().call.name == "cudaEventElapsedTime" &&
                            step.call.name == "cudaEventCreateWithFlags" && call->arguments.size() > 1 &&
                            (call->arguments[1] & kDisableTiming) != 0;
    if (cannotTime)
      return Remark{fmt::format("keeps no time: made on {} with cudaEventDisableTiming", line), Tone::Wrong};
    return Remark{fmt::format("made on {}", line)};
  }
  return std::nullopt;
}

}  // namespace memlane::scene
