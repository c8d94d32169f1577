// Host code outside one of its own arrays or blocks.
#include "core/rules/evidence/scanning.h"
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

/// The compiler's check gives only the type of the array, so this finds the variable of that type on the line.
const Block* arrayOnLine(const Inquiry& inquiry, const std::string& arrayType) {
  const std::string bounds = withoutWhiteSpace(arrayType.substr(std::min(arrayType.find('['), arrayType.size())));
  const Block* mentioned = nullptr;
  for (const std::string_view name : identifiersIn(inquiry.code().line(inquiry.location().line))) {
    const Block* variable = inquiry.variable(name);
    if (variable == nullptr) continue;
    const trace::Type& type = inquiry.type(variable->type);
    if (withoutWhiteSpace(type.name).ends_with(bounds)) return variable;
    if (mentioned == nullptr && type.kind == TypeKind::Struct) mentioned = variable;
  }
  return mentioned;
}

Claim badIndex(const Inquiry& inquiry, const trace::HostAccess& access) {
  const Block* array = arrayOnLine(inquiry, access.arrayType);
  const std::size_t bracket = access.arrayType.find('[');
  const std::int64_t bound = bracket == kNowhere ? 0 : std::strtoll(&access.arrayType[bracket + 1], nullptr, 10);
  const std::string name = array != nullptr ? array->name : "an array of type " + access.arrayType;
  Claim claim(inquiry, fmt::format("index {} is outside {}", access.index, name),
              access.index == bound && bound > 0 ? "an array's size is one more than its last index: index with the "
                                                   "loop's counter, and stop the loop with <, not <="
                                                 : "keep the index within the array");
  if (bound > 0) claim.finding.message += fmt::format(", whose indices there run from 0 to {}", bound - 1);
  if (array == nullptr) return claim;
  claim.finding.subjects = {array->range.address};
  claim.addNotes(originNotes(inquiry, {.name = name, .block = array}));
  claim.blames(array->range);
  claim.causes.push_back({Harm::Kind::Contents, array->range});
  const trace::Type& type = inquiry.type(array->type);
  if (type.kind == TypeKind::Array && static_cast<std::int64_t>(type.count) == bound) {
    const std::uint64_t stride = inquiry.type(type.target).size;
    claim.finding.wrong = {{array->range.address + (static_cast<std::uint64_t>(access.index) * stride), stride}};
  }
  return claim;
}

Verdict onStep(const Inquiry& inquiry) {
  const auto* access = inquiry.as<trace::HostAccess>();
  if (access != nullptr && access->kind == trace::HostAccess::Kind::BadIndex) return badIndex(inquiry, *access);
  if (access == nullptr || access->kind != trace::HostAccess::Kind::OutsideBlock) return std::nullopt;
  const Target target = inquiry.targetOnLine(access->block);
  const auto size = static_cast<std::int64_t>(std::max({inquiry.type(target.element).size, std::uint64_t{1}}));
  const auto offset = static_cast<std::int64_t>(access->range.address - access->block);
  Claim claim(
      inquiry,
      fmt::format("the host {} {}[{}], but {} has {}", verb(access->access), target.name,
                  offset < 0 ? ((offset + 1) / size) - 1 : offset / size, target.name, extentOf(inquiry, target)),
      fmt::format("keep the index within {}, or make it larger", target.name));
  claim.finding.wrong = {{access->range.address, access->range.size}};
  claim.concerns(inquiry, target);
  claim.addNotes(originNotes(inquiry, target));
  if (target.block != nullptr) claim.blames(target.block->range);
  // A size that an overrun has changed is a symptom of that.
  claim.follows.push_back({Harm::Kind::Host});
  return claim;
}

}  // namespace

extern const Rule kHostOutOfBounds{.name = "host-out-of-bounds", .needs = Needs::HostAccesses, .onStep = onStep};

}  // namespace memlane::rules
