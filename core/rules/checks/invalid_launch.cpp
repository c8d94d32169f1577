// A launch that the device refuses, so that the kernel never runs.
#include "core/rules/evidence/launch_limits.h"
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

struct Reason {
  std::string what;
  std::string help;
};

std::string named(const Inquiry& inquiry, std::string_view part, std::size_t index) {
  const auto& written = inquiry.text().configuration;
  if (index >= written.size() || identifiersIn(written[index].text).empty()) return fmt::format("its {}", part);
  return fmt::format("its {}, {},", part, written[index].spelled());
}

Reason reasonFor(const Inquiry& inquiry, const trace::Launch& launch) {
  const std::string grid = named(inquiry, "grid", 0);
  const std::string block = named(inquiry, "block", 1);
  if (volume(launch.grid) == 0) {
    return {grid + " has no blocks",
            "round the number of blocks up, as in (n + threads - 1) / threads, and skip the launch when n is 0"};
  }
  if (volume(launch.block) == 0) return {block + " has no threads", "give each of the block's dimensions at least 1"};
  if (volume(launch.block) > kThreadsPerBlock) {
    return {fmt::format("{} has {} threads, and the limit is {}", block, volume(launch.block), kThreadsPerBlock),
            volume(launch.grid) <= kThreadsPerBlock && volume(launch.grid) % 32 == 0
                ? "the grid comes first in <<<grid, block>>>: are the two swapped?"
                : "use more blocks with fewer threads each, such as 256, or 16 × 16"};
  }
  if (launch.block.z > kBlockDepth) {
    return {fmt::format("{} is {} threads deep, and the limit in z is {}", block, launch.block.z, kBlockDepth),
            "put the long dimension in x"};
  }
  if (launch.grid.x > kGridWidth) {
    return {fmt::format("{} has {} blocks, a negative number taken as unsigned", grid, launch.grid.x),
            "check how the number of blocks is computed"};
  }
  if (std::max(launch.grid.y, launch.grid.z) > kGridHeight) {
    return {fmt::format("{} has {} blocks in {}, and the limit there is {}", grid,
                        std::max(launch.grid.y, launch.grid.z), launch.grid.y > kGridHeight ? 'y' : 'z', kGridHeight),
            "put the long dimension in x, which allows 2147483647 blocks"};
  }
  if (launch.sharedBytes > 0 && inquiry.step().result->statusName != "cudaErrorInvalidResourceHandle") {
    return {fmt::format("it asks for {} of dynamic shared memory; with its static arrays a block may have {}",
                        sized(launch.sharedBytes), kSharedBytesWithoutOptIn),
            "use smaller tiles, or raise the limit with cudaFuncSetAttribute and "
            "cudaFuncAttributeMaxDynamicSharedMemorySize"};
  }
  return {
      fmt::format("the launch fails with {}", inquiry.step().result->statusName),
      "check the stream, and that the kernel's registers, shared memory and launch bounds allow a block of this size"};
}

bool runsLater(const Inquiry& inquiry, trace::KernelId kernel) {
  for (StepIndex later = inquiry.index() + 1; later < inquiry.history().stepCount(); ++later) {
    const auto* launch = inquiry.history().step(later).as<trace::Launch>();
    if (launch != nullptr && launch->kernel == kernel && inquiry.history().step(later).succeeded()) return true;
  }
  return false;
}

Verdict onStep(const Inquiry& inquiry) {
  const auto* launch = inquiry.as<trace::Launch>();
  if (launch == nullptr || !inquiry.step().failed() || isStickyError(inquiry.step())) return std::nullopt;
  Reason reason = reasonFor(inquiry, *launch);
  Claim claim(inquiry, fmt::format("kernel {} never runs: {}", inquiry.history().label(inquiry.index()), reason.what),
              std::move(reason.help));
  for (const Snippet& part : inquiry.text().configuration) claim.showsVariablesIn(inquiry, part);
  // With nothing to do, a launch of no blocks does just what was wanted.
  const bool mayRunLater = !inquiry.history().ending() || runsLater(inquiry, launch->kernel);
  claim.onlyIfHarmful = inquiry.failureIsHandled() && (mayRunLater || volume(launch->grid) == 0);
  return claim;
}

}  // namespace

extern const Rule kInvalidLaunch{.name = "invalid-launch", .onStep = onStep};

}  // namespace memlane::rules
