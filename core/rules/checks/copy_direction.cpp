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

bool isOnDevice(const Use& use) { return use.block != nullptr ? use.onDevice() : use.expected == Side::Device; }

/// Kernels can reach pinned memory, so a program may rightly call it the device's, unless both sides are reversed.
bool isMislabelled(const Inquiry& inquiry, const Use& destination, const Use& source) {
  if (contradicts(destination) == contradicts(source)) return contradicts(source);
  return !inquiry.step().succeeded() || (contradicts(destination) ? destination : source).onDevice();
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
  if (!isMislabelled(inquiry, destination, source)) return std::nullopt;
  const bool reversed = contradicts(destination) && contradicts(source);

  const std::string_view stated = nameOf(source.expected == Side::Device, destination.expected == Side::Device);
  const std::string_view actual = nameOf(isOnDevice(source), isOnDevice(destination));
  std::vector<std::string> facts;
  for (const Use& use : inquiry.uses()) {
    if (use.block != nullptr) {
      facts.push_back(fmt::format("its {} {} is {}", use.role, use.name, whereabouts(use.block->kind)));
    }
  }
  Claim claim(inquiry, fmt::format("the copy says {}, but {}", stated, listed(facts)),
              fmt::format("pass the pointer that was meant, or say {} if these two are", actual));
  if (reversed && destination.onDevice() != source.onDevice() && !copy->toSymbol && !copy->fromSymbol) {
    adviseOnReversal(inquiry, claim, actual);
  }
  if (inquiry.step().succeeded()) {
    claim.finding.severity = Severity::Warning;
    claim.addNotes({{inquiry.location(),
                     "the runtime goes by the pointers here, but its manual leaves a wrong direction undefined",
                     inquiry.index()}});
  }
  for (const Use& use : inquiry.uses()) {
    claim.concerns(inquiry, use);
    if (!contradicts(use)) continue;
    claim.finding.wrong.push_back(use.region);
    if (reversed) continue;
    claim.addNotes(originNotes(inquiry, use));
    claim.blames(use.block->range);
  }
  return claim;
}

}  // namespace

extern const Rule kCopyDirection{.name = "copy-direction", .onStep = onStep};

}  // namespace memlane::rules
