// The host's pageable memory handed to a kernel, or to a call that works on the device's.
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

Verdict onStep(const Inquiry& inquiry) {
  if (inquiry.as<trace::Copy>() != nullptr || isStickyError(inquiry.step())) return std::nullopt;
  for (const Use& use : inquiry.uses()) {
    if (use.expected != Side::Device || use.block == nullptr || !isPageable(use.block->kind)) continue;
    if (inquiry.step().succeeded() && stickyErrorAfter(inquiry.history(), inquiry.index()) == kNoStep) continue;
    Claim claim(inquiry,
                fmt::format("{} works on device memory, but its {}, {}, is {}", inquiry.callName(), use.role, use.name,
                            whereabouts(use.block->kind)),
                inquiry.as<trace::Fill>() != nullptr ? "pass the device's pointer, or use memset for host memory"
                                                     : "copy the data to a block from cudaMalloc, and pass that");
    claim.finding.wrong = {use.region};
    claim.concerns(inquiry, use);
    claim.addNotes(originNotes(inquiry, use));
    return claim;
  }
  return std::nullopt;
}

/// A struct was copied to the device with a host pointer still in it.
Verdict shallowCopy(const Inquiry& launch, const KernelAccess& access) {
  const Inquiry upload(launch.program(), lastWriter(launch, {access.stored->location, sizeof(Address)}));
  if (upload.as<trace::Copy>() == nullptr) return std::nullopt;
  const Use& source = upload.uses().back();
  const auto ordinal = upload.uses().front().region.ordinalOf(access.stored->location);
  const Pointer* sent = ordinal ? upload.moment().pointerAt(source.region.addressOfOrdinal(*ordinal)) : nullptr;
  if (sent == nullptr) return std::nullopt;
  const Block* pointee = upload.moment().blockAt(sent->value);
  const std::string what =
      pointee != nullptr && pointee->name != sent->name && !pointee->name.empty() ? pointee->name + " " : "";
  Claim claim(
      upload,
      fmt::format("{} points to {}on the host, and this copy sends only the pointer to {}, not the data behind it",
                  sent->name, what.empty() ? "memory " : what, upload.uses().front().name),
      fmt::format("copy that data to a block from cudaMalloc, and put the block's address in {} before this copy",
                  sent->name));
  claim.addNotes(
      {{access.location, fmt::format("{} then follows {} and fails", access.who(), access.name), launch.index()},
       access.launchNote(launch)});
  claim.finding.subjects = {sent->location, access.stored->location, sent->value};
  claim.finding.wrong = {{access.stored->location, sizeof(Address)}};
  claim.follows = {{Harm::Kind::Contents, {access.stored->location, sizeof(Address)}}};
  return claim;
}

bool hasVirtualFunctions(const Inquiry& inquiry, trace::TypeId type) {
  const auto first = replay::fieldAt(inquiry.history(), type, 0);
  return first && first->path.find("._vptr") != std::string::npos;
}

/// An object that was made on the host points to the host's table of virtual functions.
Verdict copiedVirtualObject(const Inquiry& launch, const KernelAccess& access) {
  for (const Address word : replay::wordsOf(*launch.as<trace::Launch>())) {
    const Target object = launch.target(word);
    if (object.block == nullptr || isPageable(object.block->kind) || !hasVirtualFunctions(launch, object.element)) {
      continue;
    }
    const auto table = launch.history().word(word, before(launch.index()));
    if (!table || !Range{*table, kNullPage.size}.contains(access.fault.range.address)) continue;
    Claim claim(launch, access,
                fmt::format("{} calls a virtual function of {}, which was constructed on the host and so points to the "
                            "host's table of functions",
                            access.who(), object.name),
                "construct the object in a kernel, or do without virtual functions");
    claim.concerns(launch, object);
    if (const StepIndex copy = lastWriter(launch, {word, sizeof(Address)}); copy != kNoStep) {
      claim.addNotes({{launch.history().location(copy), "the object is copied here, byte for byte", copy}});
    }
    return claim;
  }
  return std::nullopt;
}

Verdict onKernelFault(const Inquiry& launch, const KernelAccess& access) {
  if (access.fault.kind != FaultKind::NoBlock) return std::nullopt;
  if (Verdict claim = access.stored != nullptr ? shallowCopy(launch, access) : std::nullopt) return claim;
  if (Verdict claim = copiedVirtualObject(launch, access)) return claim;
  const Target& target = access.target;
  if (target.block != nullptr && !target.block->range.contains(target.address) && !isPageable(target.block->kind))
    return std::nullopt;
  const bool isVariable = target.block != nullptr && target.holder == nullptr && target.block->variable != nullptr &&
                          launch.type(target.block->type).kind != TypeKind::Array;
  const std::string name = (isVariable && target.text.bare().text.starts_with('&') ? "&" : "") + target.name;
  Claim claim(launch, access,
              fmt::format("kernel {} {} {}, which is {}, out of the device's reach", access.kernel,
                          access.isArgument ? "is given" : "uses", name,
                          target.block != nullptr ? whereabouts(target.block->kind) : "in the host's memory"),
              fmt::format("give the kernel a block from cudaMalloc or cudaMallocManaged, and copy {} {} it",
                          target.name, access.fault.access == Access::Read ? "into" : "back from"));
  if (access.isArgument && !access.inferred) {
    claim.finding.location = launch.location();
    claim.finding.notes = {
        {access.location,
         fmt::format("{} {} it here, as {}, and fails", access.who(), verb(access.fault.access), access.name),
         launch.index()}};
  }
  claim.addNotes(originNotes(launch, target));
  if (target.block != nullptr) claim.blames(target.block->range);
  return claim;
}

}  // namespace

extern const Rule kHostPointerOnDevice{
    .name = "host-pointer-on-device", .onStep = onStep, .onKernelFault = onKernelFault};

}  // namespace memlane::rules
