#include "core/rules/evidence/miscount.h"

#include <map>

#include "core/rules/evidence/scanning.h"
#include "core/rules/evidence/wording.h"

namespace memlane::rules {
namespace {

constexpr int kDeepestDefinition = 4;

std::string expand(const Inquiry& call, std::string_view text, int depth) {
  std::string result;
  std::size_t kept = 0;
  for (const std::string_view identifier : identifiersIn(text)) {
    const Snippet definition =
        depth < kDeepestDefinition ? call.code().definitionOf(identifier, call.location().line) : Snippet();
    if (definition.empty() || result.size() > 1000) continue;
    const auto at = static_cast<std::size_t>(identifier.data() - text.data());
    result.append(text.substr(kept, at - kept)).append(expand(call, definition.text, depth + 1));
    kept = at + identifier.size();
  }
  return result.append(text.substr(kept));
}

/// What `sizeof(operand)` comes to, or 0 if that is not plain.
std::uint64_t sizeOf(const Inquiry& call, Snippet operand) {
  static const std::map<std::string, std::uint64_t, std::less<>> kFundamental = {
      {"char", 1},     {"unsignedchar", 1}, {"bool", 1}, {"short", 2},    {"unsignedshort", 2},
      {"unsigned", 4}, {"unsignedint", 4},  {"long", 8}, {"longlong", 8}, {"size_t", 8}};
  const std::string name = withoutWhiteSpace(operand.text);
  if (name.ends_with('*')) return sizeof(Address);
  if (const Block* variable = call.variable(name)) return variable->range.size;
  if (const auto found = kFundamental.find(name); found != kFundamental.end()) return found->second;
  return call.type(call.history().typeNamed(operand.spelled())).size;
}

/// The first sizeof in `text`, or in the definition of one of its variables.
std::pair<Snippet, Snippet> sizeofBehind(const Inquiry& call, Snippet text) {
  if (!text.firstSizeof().first.empty()) return text.firstSizeof();
  for (const std::string_view identifier : identifiersIn(text.text)) {
    const auto found = call.code().definitionOf(identifier, call.location().line).firstSizeof();
    if (!found.first.empty()) return found;
  }
  return {};
}

std::optional<Miscount> explainSizeof(const Inquiry& call, Snippet text, std::uint64_t given, std::uint64_t needed,
                                      const trace::Type& element) {
  const auto [whole, operand] = sizeofBehind(call, text);
  const std::uint64_t used = sizeOf(call, operand);
  if (used == 0 || given % used != 0) return std::nullopt;
  const std::string right = fmt::format("sizeof({})", element.name);
  const Block* variable = call.variable(operand.spelled());
  const bool ofPointer =
      variable != nullptr && call.moment().pointerAt(variable->range.address) != nullptr &&
      (call.type(variable->type).kind == TypeKind::Pointer || call.type(variable->type).hidesMembers);
  if (used != element.size && given / used * element.size == needed) {
    return Miscount{
        fmt::format("{} is {}, but {} takes {}", whole.spelled(), used, withArticle(element.name), element.size),
        fmt::format("use {} in place of {}", right, whole.spelled()), call.text().rewritten({{whole, right}}), true};
  }
  if (!ofPointer || given != used || needed <= given) return std::nullopt;
  return Miscount{
      fmt::format("{} is the size of {} itself, not of the data that it points to", whole.spelled(), variable->name),
      fmt::format("give the number of elements times {}", right), std::nullopt, true};
}

}  // namespace

std::string expanded(const Inquiry& call, Snippet text) { return withoutWhiteSpace(expand(call, text.text, 0)); }

std::optional<Miscount> explainSize(const Inquiry& call, Snippet text, std::uint64_t given, std::uint64_t needed,
                                    const trace::Type& element) {
  if (element.size == 0 || given == 0 || given == needed) return std::nullopt;
  if (auto bySizeof = explainSizeof(call, text, given, needed, element)) return bySizeof;

  const std::string right = fmt::format("sizeof({})", element.name);
  const std::string full = expanded(call, text);
  const bool hasSizeof = full.find("sizeof") != kNowhere;
  if (element.size > 1 && given * element.size == needed && !hasSizeof) {
    const bool needsBrackets = findOutsideBrackets(text.text, "+-?<>|&^") != kNowhere;
    const std::string product = (needsBrackets ? "(" + text.spelled() + ")" : text.spelled()) + " * " + right;
    return Miscount{fmt::format("that is the number of {} elements, where a number of bytes is needed", element.name),
                    "multiply the count by " + right, call.text().rewritten({{text, product}}),
                    !text.empty() && full.find('/') == kNowhere};
  }
  if (element.size > 1 && given == needed * element.size && full.find("sizeof") != full.rfind("sizeof")) {
    return Miscount{fmt::format("a size that is in bytes already is multiplied by {} again", right),
                    fmt::format("multiply by {} only once", right), std::nullopt, true};
  }
  return std::nullopt;
}

}  // namespace memlane::rules
