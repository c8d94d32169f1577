// A free of something that is not a live block of that kind.
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

std::string_view freeFunctionFor(MemoryKind kind) {
  if (kind == MemoryKind::Array) return "cudaFreeArray";
  return kind == MemoryKind::Pinned ? "cudaFreeHost" : "cudaFree";
}

Claim wrongFunction(const Inquiry& inquiry, const Target& target) {
  const Allocation* allocation = target.block->allocation;
  const std::string where = fmt::format("{} is {}", target.name, whereabouts(target.block->kind));
  if (allocation == nullptr || allocation->symbol) {
    return {inquiry, fmt::format("{} and was never allocated, so {} cannot free it", where, inquiry.callName()),
            "remove this call"};
  }
  const std::string maker =
      allocation->allocated == kNoStep ? "malloc" : inquiry.history().label(allocation->allocated);
  std::string right(freeFunctionFor(allocation->kind));
  if (allocation->kind == MemoryKind::Heap) right = maker.starts_with("new") ? "delete" + maker.substr(3) : "free";
  Claim claim(inquiry, fmt::format("{}, from {}, so {} cannot free it", where, maker, inquiry.callName()),
              fmt::format("free it with {}", right));
  if (allocation->kind != MemoryKind::Heap && allocation->freed == kNoStep) {
    claim.finding.fix = inquiry.text().rewritten({{inquiry.text().callee, right}});
  }
  return claim;
}

Claim explain(const Inquiry& inquiry, const Target& target) {
  if (target.freed != nullptr) {
    Claim claim(inquiry, fmt::format("{} is freed a second time", target.name),
                "free each block once, by its one owner; setting the pointer to nullptr afterwards makes a second free "
                "harmless");
    claim.addNotes(freedNotes(inquiry, target));
    return claim;
  }
  if (target.block == nullptr) {
    const std::string_view state = isNeverSet(inquiry, target.holder) ? "was never set" : "points to no block";
    return {inquiry, fmt::format("{} is given {}, which {}", inquiry.callName(), target.name, state),
            "free only what was allocated; a pointer that starts as nullptr can always be freed"};
  }
  if (target.atStart() || target.block->allocation == nullptr) return wrongFunction(inquiry, target);
  return {inquiry,
          fmt::format("{} points {} into its block, but {} needs the block's start", target.name,
                      sized(target.address - target.block->range.address), inquiry.callName()),
          "keep the pointer that the allocation gave, and free that one"};
}

Verdict onStep(const Inquiry& inquiry) {
  const auto* free = inquiry.as<trace::Free>();
  if (free == nullptr || free->address == 0 || free->kind == MemoryKind::Registered || isStickyError(inquiry.step())) {
    return std::nullopt;
  }
  const Allocation* live = inquiry.history().allocationAt(free->address, before(inquiry.index()));
  if (live != nullptr && live->freed == inquiry.index()) return std::nullopt;
  // The runtime is gone by the time that static objects are destroyed, which harms nobody.
  const bool refused = inquiry.step().failed() && inquiry.step().result->statusName != "cudaErrorCudartUnloading";
  if (free->kind != MemoryKind::Heap && !refused) return std::nullopt;
  const Target target = inquiry.text().arguments.empty() ? inquiry.targetOnLine(free->address)
                                                         : inquiry.target(free->address, inquiry.text().argument(0));
  // The heap holds blocks that were not followed, so there the C library must agree, by not returning.
  const bool mayHaveReturned = inquiry.program().endedWell() || !inquiry.history().ending();
  if (free->kind == MemoryKind::Heap && target.block == nullptr && mayHaveReturned) return std::nullopt;

  Claim claim = explain(inquiry, target);
  claim.concerns(inquiry, target);
  claim.addNotes(originNotes(inquiry, target));
  if (target.allocation() != nullptr) claim.blames(target.allocation()->range);
  claim.causes.push_back({Harm::Kind::Host, {0, free->kind == MemoryKind::Heap ? 1U : 0U}});
  return claim;
}

}  // namespace

extern const Rule kInvalidFree{.name = "invalid-free", .onStep = onStep};

}  // namespace memlane::rules
