// The host at memory that asynchronous work may still be using.
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

bool touches(const std::vector<Range>& ranges, Range range) {
  return std::ranges::any_of(ranges, [&](Range each) { return each.overlaps(range); });
}

Verdict onStep(const Inquiry& inquiry) {
  const auto* access = inquiry.as<trace::HostAccess>();
  if (access == nullptr || access->kind != trace::HostAccess::Kind::Pending) return std::nullopt;
  const StepIndex cause = inquiry.history().stepOf(access->cause);
  const replay::Step& work = inquiry.history().step(cause);
  const bool workWrites = std::ranges::any_of(inquiry.history().writesOf(cause), [&](const replay::Write& write) {
    return write.region.span().overlaps(access->range);
  });
  // Host and kernel may well share a managed block, each at its own bytes.
  if (work.effects && !workWrites && (access->access == Access::Read || !touches(work.effects->read, access->range)))
    return std::nullopt;

  const bool isKernel = work.as<trace::Launch>() != nullptr;
  const bool seen = !isKernel || work.effects;
  const std::string what = (isKernel ? "kernel " : "") + inquiry.history().label(cause);
  const Target target = inquiry.targetOnLine(access->range.address);
  Claim claim(
      inquiry,
      fmt::format("the host {} {} while {} may still be {} it", verb(access->access), target.name, what,
                  !seen ? "using" : (workWrites ? "writing" : "reading")),
      work.call.stream == trace::kDefaultStream
          ? "wait first, with cudaDeviceSynchronize()"
          : "wait first, with cudaStreamSynchronize on that stream or cudaEventSynchronize on an event after the work");
  claim.finding.severity = seen ? Severity::Error : Severity::Warning;
  claim.addNotes(
      {{inquiry.history().location(cause),
        fmt::format("{} is only queued here: the call returns at once, and nothing waits for it", what), cause}});
  claim.finding.wrong = {{access->range.address, access->range.size}};
  claim.concerns(inquiry, target);
  if (target.block != nullptr) claim.blames(target.block->range);
  return claim;
}

}  // namespace

extern const Rule kMissingSync{.name = "missing-sync", .needs = Needs::HostAccesses, .onStep = onStep};

}  // namespace memlane::rules
