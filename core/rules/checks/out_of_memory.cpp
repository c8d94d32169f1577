// An allocation that was refused, and that the program goes on without or gives up on.
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

constexpr std::int32_t kMemoryAllocation = 2;
/// A negative size looks like this once it is a size_t.
constexpr std::uint64_t kSurelyNegative = std::uint64_t{1} << 63;

/// The variable in the size that holds a negative number.
std::optional<Note> negativeFactor(const Inquiry& inquiry) {
  for (const std::string_view name : identifiersIn(inquiry.sizeText().bytes.text)) {
    const Block* variable = inquiry.variable(name);
    if (variable == nullptr) continue;
    const trace::Type& type = inquiry.type(variable->type);
    const std::string value = valueAt(inquiry.history(), variable->range.address, type, before(inquiry.index()));
    if (type.kind == TypeKind::Signed && value.find(" -") != std::string::npos) {
      return Note{variable->variable->declared, fmt::format("{} holds {}", name, value), inquiry.index()};
    }
  }
  return std::nullopt;
}

std::uint64_t bytesInUse(const Inquiry& inquiry, std::uint64_t& blocks) {
  std::uint64_t bytes = 0;
  for (const Allocation& block : inquiry.history().allocations()) {
    if (block.kind != MemoryKind::Device || !block.liveAt(before(inquiry.index()))) continue;
    bytes += block.range.size;
    ++blocks;
  }
  return bytes;
}

Verdict onStep(const Inquiry& inquiry) {
  const auto* request = inquiry.as<trace::Allocate>();
  if (request == nullptr || !inquiry.step().failed() || request->kind == MemoryKind::Heap) return std::nullopt;
  const std::uint64_t size = Region{0, request->width, request->height, request->depth}.byteCount();
  if (inquiry.step().result->status != kMemoryAllocation && size < kSurelyNegative) return std::nullopt;

  const std::string name = holderName(inquiry);
  const std::uint64_t capacity = inquiry.history().device().capacity;
  Claim claim(inquiry, fmt::format("{} asks for {} for {}", inquiry.callName(), sized(size), name),
              "allocate less, or work in pieces; and check what the call returns");
  std::uint64_t blocks = 0;
  if (size >= kSurelyNegative) {
    claim.finding.message +=
        fmt::format(": the size is {}, a negative number taken as unsigned", static_cast<std::int64_t>(size));
    claim.finding.help = "compute the size in size_t or long long from the first factor on, so that it cannot overflow";
    if (const auto note = negativeFactor(inquiry)) claim.addNotes({*note});
  } else if (isHost(request->kind) || capacity == 0) {
    claim.finding.message += ", which is more than there is";
  } else if (size > capacity) {
    claim.finding.message += fmt::format(", but the device has {} in all", sized(capacity));
  } else {
    const std::uint64_t used = bytesInUse(inquiry, blocks);
    claim.finding.message += fmt::format(", but {} of the device's {} are taken by {}", sized(used), sized(capacity),
                                         counted(blocks, "earlier block"));
    if (used + size <= capacity) claim.finding.message += ", and no free piece is that large";
    claim.finding.help = "free the blocks that are no longer needed, or allocate less; and check what the call returns";
  }
  claim.finding.subjects = {request->holder};
  claim.causes = {{Harm::Kind::Contents, {request->holder, sizeof(Address)}}, {Harm::Kind::Contents, kNullPage}};
  claim.onlyIfHarmful = inquiry.failureIsHandled();
  return claim;
}

}  // namespace

extern const Rule kOutOfMemory{.name = "out-of-memory", .onStep = onStep};

}  // namespace memlane::rules
