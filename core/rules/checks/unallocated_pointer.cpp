// A pointer used although no allocation was ever stored in it.
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

bool isUnallocated(const Inquiry& inquiry, const Target& target) {
  return target.isNull() || isNeverSet(inquiry, target.holder);
}

std::string stateOf(const Inquiry& inquiry, const Target& target) {
  if (target.isNull()) return target.holder != nullptr && target.holder->inLibraryClass ? "is empty" : "is null";
  return isNeverSet(inquiry, target.holder) ? "was never set" : "points to no block";
}

/// A recent allocation whose pointer went to a place where it does no good, and was likely meant for this one.
std::optional<Note> strayAllocation(const Inquiry& inquiry, Claim& claim) {
  constexpr StepIndex kFurthestBack = 32;
  for (StepIndex back = 1; back <= std::min(inquiry.index(), kFurthestBack); ++back) {
    const Inquiry earlier(inquiry.program(), inquiry.index() - back);
    const auto* request = earlier.as<trace::Allocate>();
    if (request == nullptr || request->holder == 0 || !earlier.step().succeeded()) continue;
    const Pointer* holder = earlier.moment().pointerAt(request->holder);
    const Block* block = inquiry.moment().blockAt(earlier.step().result->address);
    if (holder == nullptr || block == nullptr) continue;
    const Block* home = earlier.moment().blockAt(request->holder);
    const Allocation* replaced = inquiry.history().allocationAt(holder->value, before(inquiry.index()));
    const bool isCopy = home->variable != nullptr && home->variable->isParameter && !block->reachable;
    if (!isCopy && (replaced == nullptr || inquiry.moment().blockAt(holder->value)->reachable)) continue;
    claim.causes.push_back({Harm::Kind::Block, block->range});
    claim.causes.push_back({Harm::Kind::Contents, {request->holder, sizeof(Address)}});
    claim.finding.subjects.push_back(request->holder);
    if (replaced != nullptr) claim.causes.push_back({Harm::Kind::Block, replaced->range});
    return Note{earlier.location(),
                isCopy ? fmt::format("this {} sets only the parameter {}, a copy that ends with its function; take the "
                                     "pointer by reference",
                                     earlier.callName(), holder->name)
                       : fmt::format("this {} stores its block in {}, replacing the block that {} had; was it meant "
                                     "for the other pointer?",
                                     earlier.callName(), holder->name, holder->name),
                earlier.index()};
  }
  return std::nullopt;
}

Claim finish(Claim claim, const Inquiry& inquiry, const Target& target) {
  claim.concerns(inquiry, target);
  const Block* home = target.holder != nullptr ? inquiry.moment().blockAt(target.holder->location) : nullptr;
  if (home != nullptr) claim.causes.push_back({Harm::Kind::Contents, {target.holder->location, sizeof(Address)}});
  if (const auto stray = strayAllocation(inquiry, claim)) {
    claim.addNotes({*stray});
  } else if (home != nullptr && home->variable != nullptr) {
    claim.addNotes({{home->variable->declared, fmt::format("{} is declared here", home->name)}});
  }
  claim.causes.push_back({Harm::Kind::Contents, kNullPage});
  return claim;
}

std::string helpFor(const Target& target, bool onDevice) {
  if (target.holder != nullptr && target.holder->inLibraryClass) {
    return fmt::format("give {} its size first, as with resize()", target.name);
  }
  if (target.holder == nullptr) return "allocate the memory before it is used";
  return onDevice
             ? fmt::format("allocate it first: cudaMalloc(&{}, bytes)", target.name)
             : fmt::format("make {} point to host memory first: an array, a std::vector's data or a block from malloc",
                           target.name);
}

bool isOtherSideToBlame(const Inquiry& inquiry, const Use& use) {
  const Use* other = inquiry.opposite(use);
  return other != nullptr && (other->block == nullptr || other->overruns());
}

Verdict onCrash(const Inquiry& inquiry, const trace::Crash& crash) {
  if (!crash.addressKnown || !kNullPage.contains(crash.address)) return std::nullopt;
  const Target target = inquiry.targetOnLine(crash.address);
  if (target.holder == nullptr || target.holder->value != 0) return std::nullopt;
  return finish(
      {inquiry,
       fmt::format("the host {} through {}, which {}", verb(crash.access), target.name, stateOf(inquiry, target)),
       helpFor(target, false)},
      inquiry, target);
}

Verdict onStep(const Inquiry& inquiry) {
  if (const auto* crash = inquiry.as<trace::Crash>()) return onCrash(inquiry, *crash);
  // Memory that memlane does not know of may be to blame for nothing, so it comes after what is certain.
  const auto isToBlame = [&](const Use& use) {
    const bool nowhere = use.block == nullptr && use.freed == nullptr && use.holder != nullptr &&
                         (use.expected == Side::Device ? !inquiry.step().succeeded()
                                                       : !inquiry.step().result && !isOtherSideToBlame(inquiry, use));
    return isUnallocated(inquiry, use) || nowhere;
  };
  const auto use = std::ranges::find_if(inquiry.uses(), isToBlame);
  if (use == inquiry.uses().end() || isStickyError(inquiry.step())) return std::nullopt;
  Claim claim(inquiry,
              fmt::format("the {} of {}, {}, {}: no memory was allocated for it", use->role, inquiry.callName(),
                          use->name, stateOf(inquiry, *use)),
              helpFor(*use, use->expected != Side::Host));
  if (!inquiry.step().result && !isUnallocated(inquiry, *use) && use->access == Access::Write) {
    claim.finding.message =
        fmt::format("the destination of {}, {}, points to no memory that can be written, as with a string literal",
                    inquiry.callName(), use->name);
  }
  claim.finding.wrong = {use->region};
  return finish(std::move(claim), inquiry, *use);
}

/// Whether the pointer leads to the host's memory, perhaps to a part that memlane knows no block in.
bool leadsToHost(const Inquiry& launch, const Target& target) {
  // Where Linux puts a position-independent program, its heap, its mappings and its stack.
  constexpr Range kHostAddresses{0x5000'0000'0000, 0x3000'0000'0000};
  if (target.block != nullptr || target.freed != nullptr) return true;
  return kHostAddresses.contains(target.address) &&
         (target.holder == nullptr || launch.code().maySet(target.name, launch.location().line));
}

Verdict onKernelFault(const Inquiry& launch, const KernelAccess& access) {
  const Target& target = access.target;
  if (access.fault.kind != FaultKind::NoBlock || (!isUnallocated(launch, target) && leadsToHost(launch, target))) {
    return std::nullopt;
  }
  Target shown = target;
  if (access.stored != nullptr) shown.holder = access.stored;
  const std::string name = access.isArgument ? target.name : access.name;
  Claim claim(launch, access,
              fmt::format("{} {} through {}, which {}: no device memory was allocated for it", access.who(),
                          access.inferred ? "goes" : verb(access.fault.access), name, stateOf(launch, target)),
              access.stored != nullptr
                  ? fmt::format("store the address of a block from cudaMalloc in {} before the launch", name)
                  : helpFor(target, true));
  return finish(std::move(claim), launch, shown);
}

}  // namespace

extern const Rule kUnallocatedPointer{.name = "unallocated-pointer", .onStep = onStep, .onKernelFault = onKernelFault};

}  // namespace memlane::rules
