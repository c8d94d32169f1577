// A block used after it was freed.
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

constexpr std::string_view kHelp =
    "free the block after its last use; if an object owns it, pass that object by reference so that no copy frees it";

/// The block itself may go by the name of the stale pointer, which leads to it too.
std::string nameOfSuccessor(const Inquiry& inquiry, const Target& stale, const Block& successor) {
  if (successor.name != stale.name) return successor.name;
  for (const Pointer& pointer : inquiry.moment().pointers()) {
    if (pointer.value == successor.range.address && pointer.name != stale.name) return pointer.name;
  }
  return "a newer block";
}

Claim finish(Claim claim, const Inquiry& inquiry, const Target& target, const Region& region) {
  claim.finding.wrong = {region};
  claim.concerns(inquiry, target);
  claim.addNotes(freedNotes(inquiry, target));
  if (const Block* successor = inquiry.moment().blockAt(target.address)) {
    claim.addNotes(
        {{inquiry.location(),
          fmt::format("its address now belongs to {}, so nothing fails", nameOfSuccessor(inquiry, target, *successor)),
          inquiry.index()}});
  }
  if (target.freed != nullptr) claim.blames(target.freed->range);
  return claim;
}

Verdict hostUses(const Inquiry& inquiry, Range range, Access access) {
  const Target target = inquiry.targetOnLine(range.address);
  if (target.freed == nullptr) return std::nullopt;
  Claim claim(inquiry, fmt::format("the host {} {} after its block was freed", verb(access), target.name),
              std::string(kHelp));
  return finish(std::move(claim), inquiry, target, {range.address, range.size});
}

/// A freed block mostly stays mapped or is handed out again, so a kernel that uses one need not fault.
Verdict launchedWithFreed(const Inquiry& inquiry, const trace::Launch& launch) {
  if (!inquiry.step().captured || !inquiry.step().faults.empty()) return std::nullopt;
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    const auto pointer = asPointer(launch.arguments[i]);
    if (!pointer) continue;
    const Target target = inquiry.target(*pointer, inquiry.text().argument(i));
    if (target.freed == nullptr || target.holder == nullptr || isPageable(target.freed->kind)) continue;
    const auto isUsed = [&](Range range) { return range.overlaps(target.freed->range); };
    const auto& effects = inquiry.step().effects;
    if (effects && std::ranges::none_of(effects->read, isUsed) && std::ranges::none_of(effects->written, isUsed)) {
      continue;
    }
    if (!effects && inquiry.text().whole.empty()) continue;
    Claim claim(inquiry,
                fmt::format("kernel {} is given {}, whose block was already freed",
                            inquiry.history().label(inquiry.index()), target.name),
                std::string(kHelp));
    claim.finding.severity = effects ? Severity::Error : Severity::Warning;
    return finish(std::move(claim), inquiry, target, {target.freed->range.address, target.freed->range.size});
  }
  return std::nullopt;
}

Verdict onStep(const Inquiry& inquiry) {
  if (const auto* launch = inquiry.as<trace::Launch>()) return launchedWithFreed(inquiry, *launch);
  if (const auto* access = inquiry.as<trace::HostAccess>();
      access != nullptr && access->kind == trace::HostAccess::Kind::Freed) {
    return hostUses(inquiry, access->range, access->access);
  }
  if (const auto* crash = inquiry.as<trace::Crash>(); crash != nullptr && crash->addressKnown) {
    return hostUses(inquiry, {crash->address, 1}, crash->access);
  }
  for (const Use& use : inquiry.uses()) {
    if (use.freed == nullptr) continue;
    // A call that works may have been given a block that a library has made there since, unseen.
    const bool surelyTheOldBlock = use.freed->freed != kNoStep && use.holder != nullptr &&
                                   (inquiry.outlivedBlock(*use.holder) != nullptr ||
                                    (use.freed->range.contains(use.region.span()) && isHost(use.freed->kind) &&
                                     inquiry.history().run().checksHostAccesses));
    // Nothing refuses a freed block to a library's kernel or to a graph's node.
    const bool goesUnchecked = inquiry.as<trace::LibraryCall>() != nullptr ||
                               inquiry.code().mentions(inquiry.location().line, "cudaGraphLaunch");
    const bool isFreedOperand =
        goesUnchecked && !isPageable(use.freed->kind) && use.freed->range.contains(use.region.span());
    if (inquiry.step().succeeded() && !surelyTheOldBlock && !isFreedOperand) continue;
    Claim claim(inquiry,
                fmt::format("the {} of {}, {}, points to a block that was already freed", use.role, inquiry.callName(),
                            use.name),
                std::string(kHelp));
    return finish(std::move(claim), inquiry, use, use.region);
  }
  return std::nullopt;
}

Verdict onKernelFault(const Inquiry& launch, const KernelAccess& access) {
  if (access.fault.kind != FaultKind::Freed &&
      (access.fault.kind != FaultKind::NoBlock || access.target.freed == nullptr ||
       access.target.freed->kind == MemoryKind::Heap)) {
    return std::nullopt;
  }
  Claim claim(launch, access, fmt::format("{} uses {} after its block was freed", access.who(), access.target.name),
              std::string(kHelp));
  claim.addNotes(freedNotes(launch, access.target));
  claim.blames(access.fault.block);
  return claim;
}

}  // namespace

extern const Rule kUseAfterFree{.name = "use-after-free", .onStep = onStep, .onKernelFault = onKernelFault};

}  // namespace memlane::rules
