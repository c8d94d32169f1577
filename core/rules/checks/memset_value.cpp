// A memset given the value that each element should have, where it takes the value of each byte.
#include "core/rules/evidence/miscount.h"
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

/// Bytes that programs repeat on purpose: all bits clear or set, large sentinels, and patterns that stand out.
bool isPattern(const Inquiry& inquiry, std::int32_t value) {
  const auto byte = static_cast<std::uint8_t>(value);
  if (static_cast<std::uint32_t>(value) == byte * 0x01010101U) return true;
  if (value < 0 || value > 0xff) return false;
  const std::string written =
      expanded(inquiry, inquiry.text().argument(inquiry.as<trace::Fill>()->dimensions == 1 ? 1 : 2));
  const bool asBits =
      written.starts_with("0x") || written.starts_with("0X") || written.starts_with("0b") || written.starts_with('\'');
  return asBits || byte == 0x3f || byte >= 0x7f;
}

Verdict swappedArguments(const Inquiry& inquiry, const trace::Fill& fill) {
  const Target target = inquiry.target(fill.destination.address, inquiry.text().argument(0));
  if (fill.dimensions != 1 || target.block == nullptr ||
      static_cast<std::uint64_t>(fill.value) != target.block->range.size) {
    return std::nullopt;
  }
  Claim claim(
      inquiry,
      fmt::format("{} sets no bytes of {}: its value and its size are swapped", inquiry.callName(), target.name),
      "give the value first, then the number of bytes");
  claim.finding.severity = Severity::Warning;
  const CallText& text = inquiry.text();
  claim.finding.fix =
      text.rewritten({{text.argument(1), text.argument(2).spelled()}, {text.argument(2), text.argument(1).spelled()}});
  claim.concerns(inquiry, target);
  claim.causes = {{Harm::Kind::Contents, target.block->range}};
  return claim;
}

Verdict onStep(const Inquiry& inquiry) {
  const auto* fill = inquiry.as<trace::Fill>();
  if (fill == nullptr || !inquiry.step().succeeded()) return std::nullopt;
  if (inquiry.uses().empty()) return swappedArguments(inquiry, *fill);
  const Use& use = inquiry.uses().front();
  const trace::Type& element = scalarOf(inquiry.history(), use.element);
  if (element.size <= 1 || element.size > sizeof(double) || use.region.width % element.size != 0 ||
      isPattern(inquiry, fill->value)) {
    return std::nullopt;
  }

  const auto byte = static_cast<std::uint8_t>(fill->value);
  Claim claim(
      inquiry,
      fmt::format("{} sets every byte to {}, so each {} of {} becomes {}, not {}", inquiry.callName(), byte,
                  element.name, use.name, replay::formatValue(element, trace::Bytes(element.size, byte)), fill->value),
      "set the elements in a small kernel, or fill a host array and copy it; a memset can only repeat one byte");
  claim.finding.severity = Severity::Warning;
  claim.finding.wrong = {use.region};
  claim.concerns(inquiry, use);
  return claim;
}

}  // namespace

extern const Rule kMemsetValue{.name = "memset-value", .needs = Needs::Names, .onStep = onStep};

}  // namespace memlane::rules
