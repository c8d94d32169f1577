// A size counted in the wrong unit: elements for bytes, or the sizeof of the wrong thing.
#include "core/rules/evidence/miscount.h"
#include "core/rules/evidence/scanning.h"
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

/// Whether something else in the run has `count` elements: the use itself, another block, a kernel's argument or grid.
bool isCountInUse(const Inquiry& user, const Target& target, std::uint64_t count, std::uint64_t needed) {
  const std::uint64_t element = user.type(target.element).size;
  if (const auto* launch = user.as<trace::Launch>()) {
    const std::uint64_t threads = volume(launch->grid) * volume(launch->block);
    if (passesNumber(*launch, count) || (threads >= count && threads - count < volume(launch->block))) return true;
  }
  return needed == count * element || std::ranges::any_of(user.moment().blocks(), [&](const Block& other) {
           return other.range.size == count * element &&
                  user.type(replay::innermostElement(user.history(), other.type)).size == element;
         });
}

/// The slip in an allocation's size without which the block would have had at least `needed` bytes, and what it would
/// have had. Any count of bytes could be a count of elements, so a missing sizeof needs more evidence than a wrong one.
std::optional<std::pair<Miscount, std::uint64_t>> slipIn(const Inquiry& allocation, const Inquiry& user,
                                                         const Target& target, std::uint64_t needed) {
  const std::uint64_t size = target.block->range.size;
  const trace::Type& element = user.type(target.element);
  for (const std::uint64_t bytesEach : {8, 4, 2, 1}) {
    const std::uint64_t count = size / bytesEach;
    const auto miscount = explainSize(allocation, allocation.sizeText().bytes, size, count * element.size, element);
    if (!miscount || count * element.size < needed) continue;
    const bool onHost = user.as<trace::HostAccess>() != nullptr && miscount->shownByText;
    if (bytesEach > 1 || onHost || size % element.size != 0 || isCountInUse(user, target, count, needed)) {
      return std::pair(*miscount, count * element.size);
    }
  }
  return std::nullopt;
}

/// The block is too small because its allocation was miscounted. `user` is a step that needs it to reach to `end`.
Verdict blockTooSmall(const Inquiry& user, const Target& target, Address end, const Note& use) {
  const Allocation* block = target.block != nullptr ? target.block->allocation : nullptr;
  if (block == nullptr || block->allocated == kNoStep || block->rows || end <= block->range.end()) return std::nullopt;
  const Inquiry allocation(user.program(), block->allocated);
  // `new T[n]` and std::vector count in elements, and cannot make this mistake.
  if (allocation.callName().starts_with("new")) return std::nullopt;
  const auto slip = slipIn(allocation, user, target, end - block->range.address);
  if (!slip) return std::nullopt;
  const auto& [miscount, needed] = *slip;
  Claim claim(allocation,
              fmt::format("{} gets only {} from {}, where {} are needed: {}", target.name, sized(block->range.size),
                          allocation.callName(), needed, miscount.reason),
              miscount.help);
  claim.finding.step = user.index();
  claim.addNotes({use});
  claim.finding.wrong = {{block->range.end(), needed - block->range.size}};
  // A size that is kept in a variable is likely to be used elsewhere too.
  if (expanded(user, user.sizeText().bytes) != expanded(allocation, allocation.sizeText().bytes) &&
      user.as<trace::Launch>() == nullptr) {
    claim.finding.fix = miscount.fix;
  }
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

/// Whether another call nearby goes on where this one stops, as when it is copied in pieces.
bool isOneOfSeveralPieces(const Inquiry& inquiry, const Use& use) {
  constexpr StepIndex kNearby = 256;
  const Address next = use.region.span().end();
  for (StepIndex step = inquiry.index() - std::min(inquiry.index(), kNearby); step < inquiry.index() + kNearby;
       ++step) {
    const auto* copy = inquiry.history().step(step).as<trace::Copy>();
    const auto* fill = inquiry.history().step(step).as<trace::Fill>();
    if (copy != nullptr && (copy->destination.address == next || copy->source.address == next)) return true;
    if (fill != nullptr && fill->destination.address == next) return true;
  }
  return false;
}

/// A count of bytes that happens to be the count of elements is only suspect if the allocation used the same count.
bool allocationUsesSameCount(const Inquiry& inquiry, const Use& use) {
  const std::string count = expanded(inquiry, inquiry.sizeText().bytes);
  if (count.find("sizeof") != std::string::npos || use.block->allocation == nullptr) {
    return count.find("sizeof") != std::string::npos;
  }
  if (use.block->allocation->symbol) return true;  // its declaration has that count
  const Inquiry allocation(inquiry.program(), use.block->allocation->allocated);
  const std::string_view written = inquiry.sizeText().bytes.text;
  if (identifiersIn(written).empty()) return !occurrencesOf(allocation.sizeText().bytes.text, written).empty();
  return identifiersIn(count).empty() || count.find("size()") != std::string::npos ||
         expanded(allocation, allocation.sizeText().bytes).find(count) != std::string::npos;
}

Verdict tooFewBytes(const Inquiry& inquiry, const Use& use) {
  const Use* other = inquiry.opposite(use);
  const std::uint64_t size = use.block->range.size;
  if (use.region.width >= size ||
      (other != nullptr &&
       (other->block == nullptr || inquiry.type(other->element).size != inquiry.type(use.element).size))) {
    return std::nullopt;
  }
  const auto miscount =
      explainSize(inquiry, inquiry.sizeText().bytes, use.region.width, size, inquiry.type(use.element));
  if (!miscount || !miscount->shownByText || isOneOfSeveralPieces(inquiry, use)) return std::nullopt;
  Verdict claim;
  if (other != nullptr && other->atStart() && other->block->range.size == use.region.width) {
    const Note same{inquiry.location(),
                    fmt::format("this copy has the same size, so it moves only {} of the {} bytes of {}",
                                use.region.width, size, use.name),
                    inquiry.index()};
    claim = blockTooSmall(inquiry, *other, other->address + size, same);
  } else if (std::ranges::any_of(inquiry.uses(),
                                 [&](const Use& each) { return allocationUsesSameCount(inquiry, each); })) {
    claim = miscounted(inquiry, use, size, *miscount);
    if (other != nullptr && other->block->range.end() - other->address < size) claim->finding.fix.reset();
  }
  if (claim) claim->finding.severity = Severity::Warning;
  return claim;
}

Verdict checkUse(const Inquiry& inquiry, const Use& use) {
  const bool isWhole = use.atStart() && use.region.rowCount() == 1;
  if (!use.overruns()) return isWhole ? tooFewBytes(inquiry, use) : std::nullopt;
  const Note overrun{inquiry.location(),
                     fmt::format("{} needs {} of it here", inquiry.callName(),
                                 sized(use.region.span().end() - use.block->range.address)),
                     inquiry.index()};
  if (Verdict claim = blockTooSmall(inquiry, use, use.region.span().end(), overrun)) return claim;
  const auto miscount = explainSize(inquiry, inquiry.sizeText().bytes, use.region.width, use.block->range.size,
                                    inquiry.type(use.element));
  if (!miscount || !isWhole) return std::nullopt;
  return miscounted(inquiry, use, use.block->range.size, *miscount);
}

Verdict onStep(const Inquiry& inquiry) {
  if (const auto* access = inquiry.as<trace::HostAccess>();
      access != nullptr && access->kind == trace::HostAccess::Kind::OutsideBlock) {
    const Target target = inquiry.targetOnLine(access->block);

    const Note past{inquiry.location(), fmt::format("the host {} past its end here", verb(access->access)),
                    inquiry.index()};
    return blockTooSmall(inquiry, target, access->range.end(), past);
  }
  for (const Use& use : inquiry.uses()) {
    if (Verdict claim = checkUse(inquiry, use)) return claim;
  }
  return std::nullopt;
}

Verdict onKernelFault(const Inquiry& launch, const KernelAccess& access) {
  const Target& target = access.target;
  if (target.block == nullptr) return std::nullopt;
  const Note fails{access.location,
                   fmt::format("{} then {} {}", access.who(), verb(access.fault.access), access.element()),
                   launch.index()};
  if (access.fault.kind == FaultKind::OutOfBounds) {
    return blockTooSmall(launch, target, access.fault.range.end(), fails);
  }
  if (access.fault.kind != FaultKind::Unwritten) return std::nullopt;
  const Inquiry filling(launch.program(), lastWriter(launch, target.block->range));
  if (filling.uses().empty() || !filling.uses().front().atStart() || filling.uses().front().region.rowCount() != 1) {
    return std::nullopt;
  }
  const Use& filled = filling.uses().front();
  const auto miscount = explainSize(filling, filling.sizeText().bytes, filled.region.width, filled.block->range.size,
                                    launch.type(target.element));
  if (!miscount) return std::nullopt;
  Claim claim = miscounted(filling, filled, filled.block->range.size, *miscount);
  claim.addNotes({{fails.location, fails.message + ", which nothing has written", fails.step}});
  if (!miscount->shownByText) claim.finding.fix.reset();
  claim.counts = false;
  claim.follows.push_back({Harm::Kind::Contents, target.block->range});
  return claim;
}

}  // namespace

extern const Rule kSizeMismatch{
    .name = "size-mismatch", .needs = Needs::Names, .onStep = onStep, .onKernelFault = onKernelFault};

}  // namespace memlane::rules
