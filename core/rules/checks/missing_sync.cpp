// The host, or another stream, at memory that asynchronous work may still be using.
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

bool touches(const std::vector<Range>& ranges, Range range) {
  return std::ranges::any_of(ranges, [&](Range each) { return each.overlaps(range); });
}

/// Volatile parameters, and atomics and fences of system scope, exist to share memory with a running kernel.
bool sharesOnPurpose(const Inquiry& inquiry, const replay::Step& work) {
  const auto* launch = work.as<trace::Launch>();
  if (launch == nullptr) return false;
  const trace::Location start = inquiry.history().kernel(launch->kernel).location;
  const Code& code = inquiry.program().code(start.source);
  if (code.mentions(start.line, "volatile")) return true;
  return std::ranges::any_of(identifiersIn(code.text()), [](std::string_view name) {
    return name.ends_with("_system") &&
           (name.starts_with("atomic") || name == "__threadfence_system" || name == "thread_scope_system");
  });
}

std::string workAt(const replay::History& history, StepIndex step) {
  return (history.step(step).as<trace::Launch>() != nullptr ? "kernel " : "") + history.label(step);
}

Verdict racesOtherStream(const Inquiry& inquiry) {
  const auto found = inquiry.program().streamRaces().find(inquiry.index());
  if (found == inquiry.program().streamRaces().end()) return std::nullopt;
  const StreamRace& race = found->second;
  if (sharesOnPurpose(inquiry, inquiry.step()) || sharesOnPurpose(inquiry, inquiry.history().step(race.earlier)))
    return std::nullopt;
  const Target target = inquiry.targetOnLine(race.bytes.address);
  const std::string earlier = workAt(inquiry.history(), race.earlier);
  Claim claim(inquiry,
              fmt::format("{} {} {} while {}, in another stream, may still be {} it",
                          workAt(inquiry.history(), inquiry.index()), race.laterWrites ? "writes" : "reads",
                          target.name, earlier, race.earlierWrites ? "writing" : "reading"),
              "put both in one stream, or record an event after the first and have this stream wait for it with "
              "cudaStreamWaitEvent");
  claim.addNotes(
      {{inquiry.history().location(race.earlier),
        fmt::format("{} is queued here, and nothing makes the other stream wait for it", earlier), race.earlier}});
  claim.finding.wrong = {{race.bytes.address, race.bytes.size}};
  claim.concerns(inquiry, target);
  if (target.block != nullptr) claim.causes = {{Harm::Kind::Contents, target.block->range}};
  claim.follows.insert(claim.follows.end(), claim.causes.begin(), claim.causes.end());
  return claim;
}

Verdict onStep(const Inquiry& inquiry) {
  if (Verdict claim = racesOtherStream(inquiry)) return claim;
  const auto* access = inquiry.as<trace::HostAccess>();
  if (access == nullptr || access->kind != trace::HostAccess::Kind::Pending) return std::nullopt;
  const StepIndex cause = inquiry.history().stepOf(access->cause);
  const replay::Step& work = inquiry.history().step(cause);
  if (sharesOnPurpose(inquiry, work)) return std::nullopt;
  const bool effectsAreCutOff = !inquiry.history().ending() && work.as<trace::Launch>() != nullptr && !work.effects;
  if (effectsAreCutOff && inquiry.history().run().checksKernels) return std::nullopt;
  const bool workWrites = std::ranges::any_of(inquiry.history().writesOf(cause), [&](const replay::Write& write) {
    return write.region.span().overlaps(access->range);
  });
  // Host and kernel may well share a managed block, each at its own bytes.
  if (work.effects && !workWrites && (access->access == Access::Read || !touches(work.effects->read, access->range))) {
    return std::nullopt;
  }

  const bool seen = work.as<trace::Launch>() == nullptr || work.effects;
  const std::string what = workAt(inquiry.history(), cause);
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
