// A copy, a memset or a library call that reaches outside the block that its pointer came from.
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

/// An offset that was worked out in bytes and then added to a typed pointer is scaled a second time.
bool offsetIsScaledTwice(const Inquiry& inquiry, const Use& use) {
  const std::uint64_t size = inquiry.type(use.element).size;
  const std::uint64_t offset = use.address - use.block->range.address;
  return size > 1 && offset > 0 && offset % size == 0 && offset / size % use.region.width == 0 &&
         (offset / size) + use.region.width <= use.block->range.size;
}

Claim explain(const Inquiry& inquiry, const Use& use) {
  const Range block = use.block->range;
  const std::string asked = use.region.rowCount() == 1
                                ? sized(use.region.width)
                                : fmt::format("{} of {}, {} apart,", counted(use.region.rowCount(), "row"),
                                              sized(use.region.width), use.region.pitch);
  const std::string action =
      fmt::format("{} {} {} {}", inquiry.callName(), inquiry.step().failed() ? "is asked for" : verb(use.access), asked,
                  use.access == Access::Read ? "from" : "to");
  if (use.atStart()) {
    return {inquiry, fmt::format("{} {}, which has only {}", action, use.name, extentOf(inquiry, use)),
            fmt::format("make {} at least {} large, or ask for less", use.name, sized(use.region.span().size))};
  }
  const auto offset = static_cast<std::int64_t>(use.address - block.address);
  const std::string name = use.block->name.empty() || (use.holder != nullptr && use.holder->value == block.address)
                               ? use.name
                               : use.block->name;
  Claim claim(
      inquiry, fmt::format("{} byte {} of {}, which has only {}", action, offset, name, extentOf(inquiry, use)),
      fmt::format("keep the offset and the size together within the {} of {}; the last piece may have to be shorter",
                  sized(block.size), name));
  if (offsetIsScaledTwice(inquiry, use)) {
    claim.finding.help = fmt::format("an offset added to {} counts {} elements, not bytes: leave sizeof out of it",
                                     name, inquiry.type(use.element).name);
  }
  return claim;
}

/// A std::vector's block can be larger than the vector: its second word points to the end of its elements.
Verdict leavesVector(const Inquiry& inquiry, const Use& use) {
  const Block* owner = use.holder != nullptr ? inquiry.moment().blockAt(use.holder->location) : nullptr;
  if (owner == nullptr || use.block == nullptr || owner->range.address != use.holder->location ||
      !inquiry.type(owner->type).name.starts_with("std::vector<")) {
    return std::nullopt;
  }
  const auto end = inquiry.history().word(use.holder->location + sizeof(Address), before(inquiry.index()));
  if (!end || use.region.span().end() <= *end || *end < use.block->range.address) return std::nullopt;
  const std::uint64_t size = *end - use.block->range.address;
  Claim claim(inquiry,
              fmt::format("{} {} {} of {}, whose size() covers only {}", inquiry.callName(), verb(use.access),
                          sized(use.region.byteCount()), use.name, size),
              "use resize(), which makes elements; reserve() only sets room aside");
  claim.finding.wrong = {{*end, use.region.span().end() - *end}};
  claim.concerns(inquiry, use);
  return claim;
}

Verdict onStep(const Inquiry& inquiry) {
  const auto overruns = [](const Use& use) { return use.overruns() && use.block->kind != MemoryKind::Array; };
  const auto use = std::ranges::find_if(inquiry.uses(), overruns);
  if (use == inquiry.uses().end()) {
    for (const Use& each : inquiry.uses()) {
      if (Verdict claim = leavesVector(inquiry, each)) return claim;
    }
    return std::nullopt;
  }
  Claim claim = explain(inquiry, *use);
  claim.finding.wrong = {use->excess()};
  claim.concerns(inquiry, *use);
  claim.addNotes(originNotes(inquiry, *use));
  claim.blames(use->block->range);
  if (const Use* other = inquiry.opposite(*use)) {
    claim.concerns(inquiry, *other);
    claim.addNotes(originNotes(inquiry, *other));
  }
  return claim;
}

}  // namespace

extern const Rule kCopyOverrun{.name = "copy-overrun", .onStep = onStep};

}  // namespace memlane::rules
