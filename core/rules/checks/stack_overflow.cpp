// Local arrays, or a depth of calls, that the stack cannot hold.
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

/// The variables that each take a good part of the stack, largest first.
std::vector<const trace::Variable*> largeVariables(const Inquiry& inquiry, std::uint64_t limit) {
  std::vector<const trace::Variable*> large;
  for (const trace::Frame& frame : inquiry.history().stack(inquiry.index()).frames) {
    for (const trace::Variable& variable : frame.variables) {
      if (inquiry.type(variable.type).size >= limit / 16) large.push_back(&variable);
    }
  }
  std::ranges::stable_sort(large, std::greater(), [&](const trace::Variable* each) {
    return std::pair(inquiry.type(each->type).size, ~each->declared.line);
  });
  return large;
}

Verdict onStep(const Inquiry& inquiry) {
  const auto* crash = inquiry.as<trace::Crash>();
  if (crash == nullptr || crash->exhaustedStack == 0) return std::nullopt;
  const auto& frames = inquiry.history().stack(inquiry.index()).frames;
  const std::string function = frames.empty() ? "the program" : frames.front().function;
  const auto large = largeVariables(inquiry, crash->exhaustedStack);
  const bool recurses = std::ranges::count(frames, function, &trace::Frame::function) > 8;
  if (recurses) {
    return Claim(
        inquiry,
        fmt::format("{} calls itself until the stack's {} are used up", function, sized(crash->exhaustedStack)),
        "check the case that ends the recursion, or turn it into a loop");
  }
  Claim claim(
      inquiry,
      fmt::format("the local variables of {} do not fit the stack's {}", function, sized(crash->exhaustedStack)),
      "put large arrays on the heap, as a std::vector, or declare them static");
  std::vector<std::string> names;
  std::uint64_t total = 0;
  for (const trace::Variable* variable : large) {
    const trace::Type& type = inquiry.type(variable->type);
    names.push_back(variable->name);
    total += type.size;
    claim.finding.subjects.push_back(variable->address);
    claim.addNotes({{variable->declared, fmt::format("{} is {}, {}", variable->name, type.name, sized(type.size))}});
  }
  if (large.empty()) return claim;
  claim.finding.message = fmt::format("{} {} {} of the stack, which has only {}", listed(names),
                                      large.size() == 1 ? "needs" : "need", sized(total), sized(crash->exhaustedStack));
  claim.addNotes({{inquiry.location(), "the program crashes here, at the first use of stack that it does not have",
                   inquiry.index()}});
  claim.finding.location = large.front()->declared;
  return claim;
}

Verdict onKernelFault(const Inquiry& launch, const KernelAccess& access) {
  if (access.fault.kind != FaultKind::StackOverflow) return std::nullopt;
  return Claim(launch, access, fmt::format("{} runs out of its stack", access.who()),
               "recurse less deeply, or raise the limit with cudaDeviceSetLimit(cudaLimitStackSize, bytes)");
}

}  // namespace

extern const Rule kStackOverflow{
    .name = "stack-overflow", .needs = Needs::Names, .onStep = onStep, .onKernelFault = onKernelFault};

}  // namespace memlane::rules
