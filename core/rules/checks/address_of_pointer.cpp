// A pointer confused with its own address: an & too many, or one too few.
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

/// Bytes and 64-bit integers are used to carry pointers on purpose.
bool isPlainData(const Inquiry& inquiry, trace::TypeId type) {
  const auto first = replay::fieldAt(inquiry.history(), type, 0);
  if (!first) return false;
  const trace::Type& scalar = inquiry.type(first->type);
  return scalar.kind == TypeKind::Float ||
         (scalar.kind != TypeKind::Pointer && scalar.size > 1 && scalar.size < sizeof(Address));
}

bool startsWithPointer(const Inquiry& inquiry, trace::TypeId type) {
  const auto first = replay::fieldAt(inquiry.history(), type, 0);
  return first && inquiry.type(first->type).kind == TypeKind::Pointer;
}

/// Copying a pointer's own eight bytes is right when the other side holds pointers too.
bool meansThePointee(const Inquiry& inquiry, const Use& use, const Pointer& pointer) {
  const Use* other = inquiry.opposite(use);
  const bool otherHoldsPointers = other != nullptr && startsWithPointer(inquiry, other->element);
  const Block* pointee = inquiry.moment().blockAt(pointer.value);
  const bool pointsToDevice = pointee != nullptr && !isPageable(pointee->kind);
  const bool fetchesPointer = otherHoldsPointers && other->onDevice() && !use.overruns();
  if (use.expected == Side::Device && (pointsToDevice || pointer.value == 0) && !fetchesPointer) {
    return inquiry.step().failed() || !inquiry.step().result;
  }
  if (isPointerTable(inquiry, use) && !use.text.bare().text.starts_with('&')) return false;
  if (otherHoldsPointers && inquiry.type(other->element).name == inquiry.type(pointer.type).name) return false;
  const bool isLone = inquiry.type(use.block->type).kind == TypeKind::Pointer || pointer.inLibraryClass;
  if (isLone && (use.overruns() || use.region.byteCount() < sizeof(Address))) return true;
  if (other == nullptr || otherHoldsPointers) return false;
  const bool sameElements =
      other->element != 0 && inquiry.type(other->element).name == inquiry.type(inquiry.type(pointer.type).target).name;
  return isPlainData(inquiry, other->element) || (sameElements && (use.overruns() || pointer.inLibraryClass));
}

/// The argument without its &, where that is certain to be right.
std::optional<Fix> withoutAmpersand(const Inquiry& inquiry, Snippet argument, const Pointer& pointer,
                                    std::uint64_t bytes) {
  const Snippet written = argument.bare();
  const Block* pointee = inquiry.moment().blockAt(pointer.value);
  if (!written.text.starts_with('&') || pointee == nullptr || !pointee->range.contains(Range{pointer.value, bytes})) {
    return std::nullopt;
  }
  if (!pointer.inLibraryClass) return inquiry.text().rewritten({{written.part(0, 1), ""}});
  const std::string& owner = inquiry.type(inquiry.moment().blockAt(pointer.location)->type).name;
  if (!owner.starts_with("std::vector<")) return std::nullopt;
  return inquiry.text().rewritten({{written, written.part(1).spelled() + ".data()"}});
}

Claim claimFor(const Inquiry& inquiry, const Pointer& pointer, std::string message) {
  Claim claim(inquiry, std::move(message),
              pointer.inLibraryClass
                  ? fmt::format("pass the elements of {0}, as {0}.data() or {0}.get(), not &{0}", pointer.name)
                  : fmt::format("pass {0}, not &{0}", pointer.name));
  claim.finding.subjects = {pointer.location};
  const Target pointee = inquiry.target(pointer.value);
  if (pointee.block != nullptr) {
    claim.finding.subjects.push_back(pointee.block->range.address);
    claim.causes = {{Harm::Kind::Contents, pointee.block->range}, {Harm::Kind::Block, pointee.block->range}};
    claim.addNotes(originNotes(inquiry, pointee));
  }
  return claim;
}

Verdict checkUse(const Inquiry& inquiry, const Use& use) {
  // A pointer that was never set holds leftovers, which are often the address of some variable.
  if (use.block == nullptr || !isPageable(use.block->kind) || isNeverSet(inquiry, use.holder)) return std::nullopt;
  const Pointer* pointer = inquiry.moment().pointerAt(use.address);
  if (pointer == nullptr || !meansThePointee(inquiry, use, *pointer)) return std::nullopt;
  Claim claim = claimFor(
      inquiry, *pointer,
      fmt::format("&{0} is the address of the {1} itself, so {2} {3} {4} {5} {0} instead of the data that it points to",
                  pointer->name, pointer->inLibraryClass ? "object" : "pointer", inquiry.callName(),
                  inquiry.step().failed() ? "is asked to move" : verb(use.access), sized(use.region.byteCount()),
                  use.access == Access::Read ? "from" : "onto"));
  claim.finding.wrong = {use.region};
  claim.finding.fix = withoutAmpersand(inquiry, use.text, *pointer, use.region.span().size);
  if (const Use* other = inquiry.opposite(use)) {
    claim.concerns(inquiry, *other);
    // With an & on both sides, removing one is not the whole fix.
    if (inquiry.moment().pointerAt(other->address) != nullptr) claim.finding.fix.reset();
  }
  return claim;
}

/// A pointer's eight bytes are copied to or from the device, but the host's side names what the pointer points to.
Verdict lacksAmpersand(const Inquiry& inquiry, const Use& use) {
  const Use* other = inquiry.opposite(use);
  if (other == nullptr || use.expected != Side::Host || use.region.byteCount() != sizeof(Address) ||
      !other->onDevice()) {
    return std::nullopt;
  }
  const Pointer* slot = inquiry.moment().pointerAt(other->address);
  if (slot == nullptr || use.holder == nullptr || use.holder->name != use.text.bare().text) return std::nullopt;
  if (inquiry.type(use.holder->type).name != inquiry.type(slot->type).name || startsWithPointer(inquiry, use.element) ||
      use.element == 0) {
    return std::nullopt;
  }
  Claim claim(
      inquiry,
      fmt::format("{} is a pointer, so the copy needs &{}; as written it {} the first 8 bytes that {} points to",
                  slot->name, use.name, verb(use.access), use.name),
      fmt::format("pass &{} to copy the pointer itself", use.name));
  claim.finding.wrong = {inquiry.uses().front().region};
  if (use.access == Access::Read && use.onDevice()) {
    claim.finding.fix = inquiry.text().rewritten({{use.text.bare(), "&" + use.name}});
  }
  claim.concerns(inquiry, use);
  claim.finding.subjects.push_back(slot->location);
  return claim;
}

Verdict checkFree(const Inquiry& inquiry, const trace::Free& free) {
  const Pointer* pointer = inquiry.step().failed() ? inquiry.moment().pointerAt(free.address) : nullptr;
  const Allocation* meant =
      pointer != nullptr ? inquiry.history().allocationAt(pointer->value, before(inquiry.index())) : nullptr;
  if (meant == nullptr || isPageable(meant->kind) || !inquiry.text().argument(0).bare().text.starts_with('&')) {
    return std::nullopt;
  }
  Claim claim = claimFor(
      inquiry, *pointer,
      fmt::format("{0} is given &{1}, the address of the pointer itself, so the block that {1} points to is not freed",
                  inquiry.callName(), pointer->name));
  claim.finding.fix = withoutAmpersand(inquiry, inquiry.text().argument(0), *pointer, 1);
  return claim;
}

/// Whether `given` leads to a place for a pointer, as the parameter of a helper that allocates for its caller does.
bool leadsToPointer(const Inquiry& inquiry, const Target& given) {
  if (inquiry.type(given.holder->type).isReference) return true;
  if (given.isNull() || isNeverSet(inquiry, given.holder)) return false;
  const trace::TypeId pointee = inquiry.type(given.holder->type).target;
  return inquiry.type(pointee).size == 0 || startsWithPointer(inquiry, pointee) ||
         inquiry.moment().pointerAt(given.address) != nullptr;
}

Verdict checkAllocation(const Inquiry& inquiry, const trace::Allocate& request) {
  const Snippet written = inquiry.text().argument(0).bare();
  const Target given = inquiry.target(request.holder, written);
  if (given.holder == nullptr || given.holder->name != written.text || leadsToPointer(inquiry, given)) {
    return std::nullopt;
  }
  Claim claim(
      inquiry,
      fmt::format("{0} needs the address of {1} to store the new block's address in, but is given the value of {1}",
                  inquiry.callName(), given.name),
      fmt::format("pass &{}", given.name));
  claim.finding.subjects = {given.holder->location};
  claim.finding.fix = inquiry.text().rewritten({{written, "&" + written.spelled()}});
  claim.causes = {{Harm::Kind::Contents, {given.holder->location, sizeof(Address)}},
                  {Harm::Kind::Contents, kNullPage},
                  {Harm::Kind::Host}};
  if (inquiry.step().succeeded()) claim.causes.push_back({Harm::Kind::Block, {inquiry.step().result->address, 1}});
  return claim;
}

Verdict onStep(const Inquiry& inquiry) {
  if (const auto* free = inquiry.as<trace::Free>()) return checkFree(inquiry, *free);
  if (const auto* request = inquiry.as<trace::Allocate>()) {
    return request->kind == MemoryKind::Heap || request->kind == MemoryKind::Registered
               ? std::nullopt
               : checkAllocation(inquiry, *request);
  }
  for (const Use& use : inquiry.uses()) {
    if (Verdict claim = checkUse(inquiry, use)) return claim;
    if (Verdict claim = lacksAmpersand(inquiry, use)) return claim;
  }
  return std::nullopt;
}

}  // namespace

extern const Rule kAddressOfPointer{.name = "address-of-pointer", .needs = Needs::Names, .onStep = onStep};

}  // namespace memlane::rules
