// A size counted in the wrong unit: elements for bytes, or the sizeof of the wrong thing.
#include "core/rules/evidence/miscount.h"
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

/// The block is too small because its allocation was miscounted. `user` is the step that needs `needed` bytes of it.
Verdict blockTooSmall(const Inquiry& user, const Target& target, std::uint64_t needed, const Note& use) {
  const Allocation* block = target.block != nullptr ? target.block->allocation : nullptr;
  if (block == nullptr || block->allocated == kNoStep || block->rows || needed <= block->range.size)
    return std::nullopt;
  const Inquiry allocation(user.program(), block->allocated);
  const trace::Type& element = user.type(target.element);
  // `new T[n]` and std::vector count in elements, and cannot make this mistake.
  if (allocation.callName().starts_with("new")) return std::nullopt;
  const auto miscount = explainSize(allocation, allocation.sizeText().bytes, block->range.size, needed, element);
  if (!miscount) return std::nullopt;
  Claim claim(allocation,
              fmt::format("{} gets only {} from {}, where {} are needed: {}", target.name, sized(block->range.size),
                          allocation.callName(), needed, miscount->reason),
              miscount->help);
  claim.finding.step = user.index();
  claim.addNotes({use});
  claim.finding.wrong = {{block->range.end(), needed - block->range.size}};
  // A size that is kept in a variable is likely to be used elsewhere too.
  if (expanded(user, user.sizeText().bytes) != expanded(allocation, allocation.sizeText().bytes) &&
      user.as<trace::Launch>() == nullptr)
    claim.finding.fix = miscount->fix;
  claim.concerns(user, target);
  claim.blames(block->range);
  return claim;
}

Claim miscounted(const Inquiry& call, const Use& use, std::uint64_t needed, const Miscount& miscount) {
  Claim claim(call,
              fmt::format("{} is given {} for {}, which has {}: {}", call.callName(), sized(use.region.width), use.name,
                          needed, miscount.reason),
              miscount.help);
  claim.finding.fix = miscount.fix;
  const Use& destination = call.uses().front();
  claim.finding.wrong = {use.overruns() ? use.excess()
                                        : Region{destination.address + use.region.width, needed - use.region.width}};
  for (const Use& each : call.uses()) {
    claim.concerns(call, each);
    claim.addNotes(originNotes(call, each));
  }
  return claim;
}

/// Whether other calls nearby work on the rest of the block, as when it is copied in pieces.
bool isOneOfSeveralPieces(const Inquiry& inquiry, const Use& use) {
  constexpr StepIndex kNearby = 256;
  const Range rest{use.region.span().end(), use.block->range.end() - use.region.span().end()};
  for (StepIndex step = inquiry.index() - std::min(inquiry.index(), kNearby); step < inquiry.index() + kNearby;
       ++step) {
    const auto* copy = inquiry.history().step(step).as<trace::Copy>();
    const auto* fill = inquiry.history().step(step).as<trace::Fill>();
    if (copy != nullptr && (rest.contains(copy->destination.address) || rest.contains(copy->source.address)))
      return true;
    if (fill != nullptr && rest.contains(fill->destination.address)) return true;
  }
  return false;
}

/// A count of bytes that happens to be the count of elements is only suspect if the allocation used the same count.
bool allocationUsesSameCount(const Inquiry& inquiry, const Use& use) {
  const std::string count = expanded(inquiry, inquiry.sizeText().bytes);
  if (count.find("sizeof") != std::string::npos || use.block->allocation == nullptr)
    return count.find("sizeof") != std::string::npos;
  const Inquiry allocation(inquiry.program(), use.block->allocation->allocated);
  const auto identifiers = identifiersIn(count);
  const bool isNumber = identifiers.empty() && !identifiersIn(inquiry.sizeText().bytes.text).empty();
  return isNumber || count.find("size()") != std::string::npos ||
         expanded(allocation, allocation.sizeText().bytes).find(count) != std::string::npos;
}

Verdict tooFewBytes(const Inquiry& inquiry, const Use& use) {
  const Use* other = inquiry.opposite(use);
  const std::uint64_t size = use.block->range.size;
  if (use.region.width >= size || (other != nullptr && (other->block == nullptr || inquiry.type(other->element).size !=
                                                                                       inquiry.type(use.element).size)))
    return std::nullopt;
  const auto miscount =
      explainSize(inquiry, inquiry.sizeText().bytes, use.region.width, size, inquiry.type(use.element));
  if (!miscount || !miscount->shownByText || isOneOfSeveralPieces(inquiry, use)) return std::nullopt;
  Verdict claim;
  if (other != nullptr && other->atStart() && other->block->range.size == use.region.width) {
    const Note same{inquiry.location(),
                    fmt::format("this copy has the same size, so it moves only {} of the {} bytes of {}",
                                use.region.width, size, use.name),
                    inquiry.index()};
    claim = blockTooSmall(inquiry, *other, size, same);
  } else if (std::ranges::any_of(inquiry.uses(),
                                 [&](const Use& each) { return allocationUsesSameCount(inquiry, each); })) {
    claim = miscounted(inquiry, use, size, *miscount);
    if (other != nullptr && other->block->range.end() - other->address < size) claim->finding.fix.reset();
  }
  if (claim) claim->finding.severity = Severity::Warning;
  return claim;
}

Verdict checkUse(const Inquiry& inquiry, const Use& use) {
  if (!use.atStart() || use.region.rowCount() != 1) return std::nullopt;
  if (!use.overruns()) return tooFewBytes(inquiry, use);
  const Note overrun{inquiry.location(),
                     fmt::format("{} needs {} of it here", inquiry.callName(), sized(use.region.width)),
                     inquiry.index()};
  if (Verdict claim = blockTooSmall(inquiry, use, use.region.width, overrun)) return claim;
  const auto miscount = explainSize(inquiry, inquiry.sizeText().bytes, use.region.width, use.block->range.size,
                                    inquiry.type(use.element));
  if (!miscount) return std::nullopt;
  return miscounted(inquiry, use, use.block->range.size, *miscount);
}

Verdict onStep(const Inquiry& inquiry) {
  if (const auto* access = inquiry.as<trace::HostAccess>();
      access != nullptr && access->kind == trace::HostAccess::Kind::OutsideBlock) {
    const Target target = inquiry.targetOnLine(access->block);
    if (target.block == nullptr || target.block->allocation == nullptr) return std::nullopt;
    const Inquiry allocation(inquiry.program(), target.block->allocation->allocated);
    const std::string size = expanded(allocation, allocation.sizeText().bytes);
    if (size.empty() || size.find("sizeof") != std::string::npos) return std::nullopt;
    const Note past{inquiry.location(), fmt::format("the host {} past its end here", verb(access->access)),
                    inquiry.index()};
    return blockTooSmall(inquiry, target, target.block->range.size * inquiry.type(target.element).size, past);
  }
  for (const Use& use : inquiry.uses()) {
    if (Verdict claim = checkUse(inquiry, use)) return claim;
  }
  return std::nullopt;
}

/// The elements that a kernel may be meant to work on: a count among its arguments, or one for each thread.
std::vector<std::uint64_t> likelyCounts(const trace::Launch& launch, std::uint64_t blockSize) {
  std::vector<std::uint64_t> counts;
  for (const std::uint64_t bytesEach : {1, 2, 4}) {
    const std::uint64_t count = blockSize / bytesEach;
    const std::uint64_t threads = volume(launch.grid) * volume(launch.block);
    const bool oneEach = threads >= count && threads - count < volume(launch.block);
    if (blockSize % bytesEach == 0 && (passesNumber(launch, count) || oneEach)) counts.push_back(count);
  }
  return counts;
}

Verdict onKernelFault(const Inquiry& launch, const KernelAccess& access) {
  const Target& target = access.target;
  if (target.block == nullptr) return std::nullopt;
  const Note fails{access.location,
                   fmt::format("{} then {} {}", access.who(), verb(access.fault.access), access.element()),
                   launch.index()};
  if (access.fault.kind == FaultKind::OutOfBounds) {
    for (const std::uint64_t count : likelyCounts(*launch.as<trace::Launch>(), target.block->range.size)) {
      if (Verdict claim = blockTooSmall(launch, target, count * launch.type(target.element).size, fails)) return claim;
    }
  }
  if (access.fault.kind != FaultKind::Unwritten) return std::nullopt;
  const Inquiry filling(launch.program(), lastWriter(launch, target.block->range));
  if (filling.uses().empty() || !filling.uses().front().atStart() || filling.uses().front().region.rowCount() != 1)
    return std::nullopt;
  const Use& filled = filling.uses().front();
  const auto miscount = explainSize(filling, filling.sizeText().bytes, filled.region.width, filled.block->range.size,
                                    launch.type(target.element));
  if (!miscount) return std::nullopt;
  Claim claim = miscounted(filling, filled, filled.block->range.size, *miscount);
  claim.addNotes({{fails.location, fails.message + ", which nothing has written", fails.step}});
  if (!miscount->shownByText) claim.finding.fix.reset();
  claim.follows.push_back({Harm::Kind::Contents, target.block->range});
  return claim;
}

}  // namespace

extern const Rule kSizeMismatch{
    .name = "size-mismatch", .needs = Needs::Names, .onStep = onStep, .onKernelFault = onKernelFault};

}  // namespace memlane::rules
