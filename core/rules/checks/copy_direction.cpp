// A copy whose stated direction is not where its pointers are.
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

std::string_view nameOf(bool fromDevice, bool toDevice) {
  if (fromDevice) return toDevice ? "cudaMemcpyDeviceToDevice" : "cudaMemcpyDeviceToHost";
  return toDevice ? "cudaMemcpyHostToDevice" : "cudaMemcpyHostToHost";
}

bool contradicts(const Use& use) {
  return use.expected == Side::Device ? use.onHost() : use.expected == Side::Host && use.onDevice();
}

/// Whether the data is plainly meant to go to the device's side, or from it: an empty block can only be filled, and
/// one that a kernel has just written can only be fetched.
std::optional<Access> intendedAccess(const Inquiry& inquiry, const Use& deviceSide) {
  const StepIndex writer = lastWriter(inquiry, deviceSide.region.span());
  if (writer == kNoStep) return Access::Write;
  const replay::Step& step = inquiry.history().step(writer);
  return step.effects || step.as<trace::LibraryCall>() != nullptr ? std::optional(Access::Read) : std::nullopt;
}

void adviseOnReversal(const Inquiry& inquiry, Claim& claim, std::string_view actual) {
  const Use& destination = inquiry.uses().front();
  const Use& source = inquiry.uses().back();
  const Use& deviceSide = destination.onDevice() ? destination : source;
  const std::optional<Access> intended = intendedAccess(inquiry, deviceSide);
  claim.finding.help =
      fmt::format("to copy {} into {}, say {}; for the other way, swap the two pointers: the destination comes first",
                  source.name, destination.name, actual);
  claim.causes.push_back({Harm::Kind::Contents, deviceSide.block->range});
  if (intended == deviceSide.access) {
    claim.finding.fix = inquiry.text().rewritten({{inquiry.sizeText().direction, std::string(actual)}});
  } else if (intended && inquiry.as<trace::Copy>()->dimensions == 1) {
    claim.finding.fix = inquiry.text().rewritten(
        {{destination.text, source.text.spelled()}, {source.text, destination.text.spelled()}});
  }
}

Verdict onStep(const Inquiry& inquiry) {
  const auto* copy = inquiry.as<trace::Copy>();
  if (copy == nullptr || inquiry.uses().size() != 2 || isStickyError(inquiry.step())) return std::nullopt;
  const Use& destination = inquiry.uses().front();
  const Use& source = inquiry.uses().back();
  if (!contradicts(destination) && !contradicts(source)) return std::nullopt;
  // Kernels can reach pinned memory, and programs rightly call it either.
  const auto isPinned = [](const Use& use) { return use.block != nullptr && use.block->kind == MemoryKind::Pinned; };
  const bool reversed = contradicts(destination) && contradicts(source);
  if (!reversed && !inquiry.step().failed() && !(contradicts(destination) ? destination : source).onDevice())
    return std::nullopt;
  if (!reversed && (isPinned(destination) || isPinned(source)) && inquiry.step().succeeded()) return std::nullopt;

  const std::string_view stated = nameOf(source.expected == Side::Device, destination.expected == Side::Device);
  const std::string_view actual =
      nameOf(source.block != nullptr ? source.onDevice() : source.expected == Side::Device,
             destination.block != nullptr ? destination.onDevice() : destination.expected == Side::Device);
  std::vector<std::string> facts;
  for (const Use& use : inquiry.uses()) {
    if (use.block != nullptr)
      facts.push_back(fmt::format("its {} {} is {}", use.role, use.name, whereabouts(use.block->kind)));
  }
  Claim claim(inquiry, fmt::format("the copy says {}, but {}", stated, listed(facts)),
              fmt::format("pass the pointer that was meant, or say {} if these two are", actual));
  if (reversed && destination.onDevice() != source.onDevice() && !copy->toSymbol && !copy->fromSymbol)
    adviseOnReversal(inquiry, claim, actual);
  if (inquiry.step().succeeded()) {
    claim.finding.severity = Severity::Warning;
    claim.addNotes({{inquiry.location(),
                     "the runtime goes by the pointers here, but its manual leaves a wrong direction undefined",
                     inquiry.index()}});
  }
  for (const Use& use : inquiry.uses()) {
    claim.concerns(inquiry, use);
    if (contradicts(use)) claim.finding.wrong.push_back(use.region);
    if (contradicts(use) && !reversed) claim.addNotes(originNotes(inquiry, use));
    if (contradicts(use) && !reversed) claim.blames(use.block->range);
  }
  return claim;
}

}  // namespace

extern const Rule kCopyDirection{.name = "copy-direction", .onStep = onStep};

}  // namespace memlane::rules
