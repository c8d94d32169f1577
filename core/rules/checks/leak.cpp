// Device, managed and pinned blocks that are never freed. It is a warning only if no pointer to the block is left.
#include <cstring>
#include <set>

#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

/// The last step at which the program's variables were recorded, before any reset of the device.
StepIndex lastCapturedStep(const replay::History& history) {
  for (StepIndex step = history.stepCount(); step-- > 0;) {
    const auto& frames = history.stack(step).frames;
    if (history.step(step).captured && !frames.empty() && frames.back().function == "main") return step;
  }
  return kNoStep;
}

bool mayHoldPointers(const Inquiry& inquiry, const Block& block) {
  const trace::Type& element = inquiry.type(replay::innermostElement(inquiry.history(), block.type));
  const trace::Type& scalar = scalarOf(inquiry.history(), element.id);
  if (isDevice(block.kind) && lastWriter(inquiry, block.range) == kNoStep) return false;
  if (element.size == 0) return isHost(block.kind);
  return scalar.size == 0 || (scalar.kind != TypeKind::Float && scalar.size == sizeof(Address));
}

/// Every word in the program's memory that could be a pointer; none if some of them were not recorded.
std::optional<std::set<Address>> possiblePointers(const Inquiry& inquiry) {
  constexpr std::uint64_t kLargest = 1 << 20;
  const replay::History& history = inquiry.history();
  if (!history.run().hasDebugInfo || !history.run().unoptimised) return std::nullopt;
  std::set<Address> words;
  for (const Block& block : inquiry.moment().blocks()) {
    if (!mayHoldPointers(inquiry, block)) continue;
    if (block.range.size > kLargest) return std::nullopt;
    const replay::Contents contents = history.read(block.range, before(inquiry.index()));
    if (std::ranges::count(contents.states, replay::ByteState::NotRecorded) > 0 &&
        (block.type != 0 || block.allocation->allocated != kNoStep)) {
      return std::nullopt;
    }
    for (std::size_t offset = 0; offset + sizeof(Address) <= contents.bytes.size(); offset += sizeof(Address)) {
      Address word = 0;
      std::memcpy(&word, &contents.bytes[offset], sizeof word);
      words.insert(word);
    }
  }
  return words;
}

Claim claimFor(const Program& program, const std::vector<const Allocation*>& blocks, bool lost) {
  const Inquiry first(program, blocks.front()->allocated);
  std::uint64_t bytes = 0;
  for (const Allocation* block : blocks) bytes += block->range.size;
  const std::string name = holderName(first);
  const std::string what =
      blocks.size() == 1
          ? fmt::format("the block allocated for {} here, {}, is", name, sized(bytes))
          : fmt::format("{} blocks allocated for {} here, {} in all, are", blocks.size(), name, sized(bytes));
  const std::string_view free = blocks.front()->kind == MemoryKind::Pinned ? "cudaFreeHost" : "cudaFree";
  Claim claim(
      first, what + (lost ? " lost: never freed, and no pointer is left to do it with" : " still allocated at exit"),
      lost ? fmt::format(
                 "call {} before {} is overwritten or goes out of scope, or allocate once and use the block again",
                 free, name)
           : fmt::format("call {} after the last use", free));
  claim.call = first.index();
  claim.finding.severity = lost ? Severity::Warning : Severity::Note;
  for (const Allocation* block : blocks) {
    if (claim.finding.subjects.size() < 8) claim.finding.subjects.push_back(block->range.address);
  }
  claim.follows = {{Harm::Kind::Block, blocks.front()->range}, {Harm::Kind::Host}};
  return claim;
}

std::vector<Claim> atEnd(const Program& program) {
  const replay::History& history = program.history();
  // Without the user's own lines, the blocks are those of libraries, which keep pools on purpose.
  if (!program.endedWell() || !history.run().hasDebugInfo) return {};
  const Inquiry last(program, lastCapturedStep(history));
  const auto isLeft = [&](const Allocation& block) {
    const bool ours =
        block.kind == MemoryKind::Device || block.kind == MemoryKind::Managed || block.kind == MemoryKind::Pinned;
    const bool freed = block.freed != kNoStep && history.step(block.freed).as<trace::Free>() != nullptr;
    return ours && !freed && block.allocated != kNoStep && history.stack(block.allocated).library.empty() &&
           history.location(block.allocated).line != 0;
  };
  if (std::ranges::none_of(history.allocations(), isLeft)) return {};
  for (StepIndex step = 0; step < history.stepCount(); ++step) {
    // After a sticky error nothing can be freed.
    if (isStickyError(history.step(step))) return {};
  }
  const auto words = last.index() == kNoStep ? std::nullopt : possiblePointers(last);

  std::map<std::tuple<bool, trace::SourceId, std::uint32_t>, std::vector<const Allocation*>> bySite;
  for (const Allocation& block : history.allocations()) {
    if (!isLeft(block)) continue;
    const bool sameThread = history.step(block.allocated).call.thread == last.step().call.thread;
    const bool lost = words && sameThread && block.allocated < last.index() &&
                      words->lower_bound(block.range.address) == words->upper_bound(block.range.end() - 1);
    const trace::Location site = history.location(block.allocated);
    if (lost || block.freed == kNoStep) bySite[{!lost, site.source, site.line}].push_back(&block);
  }
  std::vector<Claim> claims;
  for (const auto& [site, blocks] : bySite) {
    Claim& claim = claims.emplace_back(claimFor(program, blocks, !std::get<0>(site)));
    if (last.index() != kNoStep && last.index() > claim.finding.step) claim.finding.step = last.index();
  }
  return claims;
}

}  // namespace

extern const Rule kLeak{.name = "leak", .needs = Needs::Names, .atEnd = atEnd};

}  // namespace memlane::rules
