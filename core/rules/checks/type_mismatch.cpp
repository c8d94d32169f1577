// A copy between arrays of different numbers: it moves bytes and converts nothing.
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

bool isInteger(const trace::Type& type) { return type.kind == TypeKind::Signed || type.kind == TypeKind::Unsigned; }

/// A cast to a typed pointer says that the program knows.
bool isCast(const Use& use) {
  const std::string_view cast = use.text.text.substr(0, use.text.bare().offset - use.text.offset);
  return cast.find('*') != std::string_view::npos && cast.find("void") == std::string_view::npos;
}

/// Whether a kernel takes the device's block with the host side's type, so that its own pointer's type is beside the
/// point.
bool kernelAgreesWithHost(const Inquiry& inquiry, const Use& deviceSide, const trace::Type& hostScalar) {
  constexpr StepIndex kNearby = 64;
  const replay::History& history = inquiry.history();
  for (StepIndex step = inquiry.index() - std::min(inquiry.index(), kNearby); step < inquiry.index() + kNearby;
       ++step) {
    const auto* launch = history.step(step).as<trace::Launch>();
    if (launch == nullptr) continue;
    const auto& parameters = history.kernel(launch->kernel).parameters;
    for (std::size_t i = 0; i < std::min(parameters.size(), launch->arguments.size()); ++i) {
      const auto pointer = asPointer(launch->arguments[i]);
      const trace::Type& taken = scalarOf(history, history.type(parameters[i].type).target);
      if (pointer && deviceSide.block->range.contains(*pointer) && taken.kind == hostScalar.kind &&
          taken.size == hostScalar.size) {
        return true;
      }
    }
  }
  return false;
}

/// Looking at a float's bits is done with unsigned integers, and packing with bytes or with whole blocks of equal size.
bool looksUnintended(const Inquiry& inquiry, const Use& to, const Use& from) {
  const trace::Type& a = scalarOf(inquiry.history(), to.element);
  const trace::Type& b = scalarOf(inquiry.history(), from.element);
  const auto isNumber = [](const trace::Type& type) {
    return type.size > 1 && (type.kind == TypeKind::Float || isInteger(type));
  };
  if (!isNumber(a) || !isNumber(b) || isCast(to) || isCast(from)) return false;
  if (a.size == b.size) {
    return (a.kind == TypeKind::Float) != (b.kind == TypeKind::Float) &&
           (a.kind == TypeKind::Signed || b.kind == TypeKind::Signed);
  }
  const bool sameCount = to.block->range.size / a.size == from.block->range.size / b.size;
  return sameCount || (a.kind == TypeKind::Float && b.kind == TypeKind::Float);
}

Verdict onStep(const Inquiry& inquiry) {
  if (inquiry.as<trace::Copy>() == nullptr || inquiry.uses().size() != 2) return std::nullopt;
  const Use& to = inquiry.uses().front();
  const Use& from = inquiry.uses().back();
  if (to.block == nullptr || from.block == nullptr || !looksUnintended(inquiry, to, from)) return std::nullopt;
  const Use& deviceSide = to.onHost() ? from : to;
  const Use& hostSide = to.onHost() ? to : from;
  if ((deviceSide.holder == nullptr && !deviceSide.atStart()) ||
      kernelAgreesWithHost(inquiry, deviceSide, scalarOf(inquiry.history(), hostSide.element))) {
    return std::nullopt;
  }

  const trace::Type& written = scalarOf(inquiry.history(), to.element);
  const trace::Type& read = scalarOf(inquiry.history(), from.element);
  Claim claim(inquiry,
              fmt::format("{} holds {} values and {} holds {} values, but a copy moves bytes and converts nothing",
                          from.name, read.name, to.name, written.name),
              fmt::format("give {} and {} the same element type, and convert in a loop or a kernel if both are needed",
                          from.name, to.name));
  claim.finding.severity = to.overruns() || from.overruns() ? Severity::Error : Severity::Warning;
  const std::string was = valueAt(inquiry.history(), from.address, read, before(inquiry.index()));
  const std::string becomes = valueAt(inquiry.history(), to.address, written, after(inquiry.index()));
  if (inquiry.step().succeeded() && !was.empty() && !becomes.empty() && !was.ends_with(" 0")) {
    claim.addNotes({{inquiry.location(), fmt::format("{} arrives as {}", was, becomes), inquiry.index()}});
  }
  claim.finding.wrong = {to.region};
  for (const Use& use : inquiry.uses()) {
    claim.concerns(inquiry, use);
    claim.addNotes(originNotes(inquiry, use));
  }
  claim.blames(deviceSide.block->range);
  return claim;
}

}  // namespace

extern const Rule kTypeMismatch{.name = "type-mismatch", .needs = Needs::Names, .onStep = onStep};

}  // namespace memlane::rules
