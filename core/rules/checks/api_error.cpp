// A failed call or kernel that no other rule explains, and that the program does not handle.
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

std::string helpFor(const Inquiry& inquiry) {
  const std::string& status = inquiry.step().result->statusName;
  if (inquiry.callName() == "cudaEventElapsedTime") {
    return "both events must have been recorded and have finished, and neither may be created with "
           "cudaEventDisableTiming";
  }
  if (status == "cudaErrorInvalidResourceHandle") {
    return "create the stream or event before this call, and destroy it only after its last use";
  }
  if (status == "cudaErrorInvalidDevice") return "number devices from 0, below what cudaGetDeviceCount gives";
  return fmt::format("check the arguments against the manual of {}, and check what it returns", inquiry.callName());
}

/// A kernel's failure is a symptom if an earlier mistake spoiled something that it was given.
void followArguments(Claim& claim, const Inquiry& launch) {
  for (const Address word : replay::wordsOf(*launch.as<trace::Launch>()))
    claim.follows.push_back({Harm::Kind::Contents, {word, 1}});
}

/// Every call that is given a stream or an event fails if that was never created, or was destroyed.
void blameHandles(Claim& claim, const Inquiry& inquiry) {
  for (const std::string_view name : identifiersIn(inquiry.text().whole.text)) {
    const Block* variable = inquiry.variable(name);
    if (variable == nullptr) continue;
    const std::string& type = inquiry.type(replay::innermostElement(inquiry.history(), variable->type)).name;
    if (type == "cudaEvent_t" || type == "cudaStream_t") claim.blames(variable->range);
  }
}

/// The kernel that a sticky error most likely comes from.
Claim blameKernel(const Inquiry& inquiry) {
  const std::string& status = inquiry.step().result->statusName;
  const std::string help = "run it with --device emulated, which checks each access and names the line";
  for (StepIndex earlier = inquiry.index(); earlier-- > 0;) {
    if (inquiry.history().step(earlier).as<trace::Launch>() == nullptr) continue;
    const Inquiry launch(inquiry.program(), earlier);
    Claim claim(launch,
                fmt::format("kernel {}, or one launched since the last wait, fails with {}",
                            inquiry.history().label(earlier), status),
                help);
    claim.addNotes(
        {{inquiry.location(), "the failure surfaces here, and every later call fails too", inquiry.index()}});
    followArguments(claim, launch);
    return claim;
  }
  return {inquiry,
          fmt::format("{} fails with {}, which earlier work on the device has caused", inquiry.callName(), status),
          help};
}

Verdict onStep(const Inquiry& inquiry) {
  const replay::Step& step = inquiry.step();
  if (isStickyError(step)) return blameKernel(inquiry);
  if (!step.failed() || step.as<trace::ErrorCheck>() != nullptr) return std::nullopt;
  const std::string& status = step.result->statusName;
  // Not ready is a query's answer, and the runtime is rightly gone when static objects are destroyed.
  const bool isAnswer = status == "cudaErrorNotReady" && inquiry.callName().ends_with("Query");
  if (isAnswer || status == "cudaErrorCudartUnloading") return std::nullopt;

  const std::string call = inquiry.text().whole.empty() ? inquiry.callName() : inquiry.text().whole.spelled();
  const bool checked = inquiry.statusIsChecked();
  Claim claim(inquiry,
              fmt::format("{} fails with {}{}", call, status, checked ? "" : ", and the program does not check"),
              helpFor(inquiry));
  for (const Use& use : inquiry.uses()) claim.concerns(inquiry, use);
  claim.showsVariablesIn(inquiry, inquiry.text().whole);
  if (status == "cudaErrorInvalidResourceHandle") blameHandles(claim, inquiry);
  claim.follows.push_back({Harm::Kind::Host});
  claim.onlyIfHarmful = inquiry.failureIsHandled();
  return claim;
}

Verdict onKernelFault(const Inquiry& launch, const KernelAccess& access) {
  if (access.fault.kind != FaultKind::Assertion && access.fault.kind != FaultKind::Trap) return std::nullopt;
  const std::string what =
      access.fault.kind == FaultKind::Trap ? "traps" : fmt::format("fails the assertion {}", access.fault.variable);
  Claim claim(launch, access, fmt::format("{} {}", access.who(), what),
              "find out why this line is reached; the kernel stops here, and every later call fails");
  claim.finding.wrong.clear();
  claim.follows.clear();
  followArguments(claim, launch);
  return claim;
}

}  // namespace

extern const Rule kApiError{.name = "api-error", .onStep = onStep, .onKernelFault = onKernelFault};

}  // namespace memlane::rules
