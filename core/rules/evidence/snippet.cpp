// The parts of source_text.h that look at one expression or call.
#include "core/rules/evidence/scanning.h"
#include "core/rules/evidence/source_text.h"

namespace memlane::rules {

Snippet Snippet::part(std::size_t from, std::size_t length) const {
  from = std::min(from, text.size());
  return {source, offset + from, text.substr(from, length)};
}

Snippet Snippet::trimmed() const {
  const Snippet rest = part(text.find_first_not_of(kWhiteSpace));
  return rest.part(0, rest.text.find_last_not_of(kWhiteSpace) + 1);
}

Snippet Snippet::bare() const {
  const Snippet whole = trimmed();
  const bool isNamedCast = whole.text.starts_with("reinterpret_cast") || whole.text.starts_with("static_cast") ||
                           whole.text.starts_with("const_cast");
  const std::size_t open = isNamedCast ? whole.text.find('(') : 0;
  if (open >= whole.text.size() || whole.text[open] != '(') return whole;
  const std::size_t close = closingBracket(whole.text, open);
  if (close == kNowhere) return whole;
  const Snippet inside = whole.part(open + 1, close - open - 1).trimmed();
  if (close + 1 == whole.text.size()) return inside.bare();
  return !isNamedCast && inside.text.ends_with('*') ? whole.part(close + 1).bare() : whole;
}

std::string Snippet::spelled() const {
  std::string result;
  for (const char character : text) {
    const bool isSpace = kWhiteSpace.find(character) != kNowhere;
    if (!isSpace || !result.ends_with(' ')) result += isSpace ? ' ' : character;
  }
  return result;
}

std::pair<Snippet, Snippet> Snippet::firstSizeof() const {
  constexpr std::string_view kKeyword = "sizeof";
  const auto found = occurrencesOf(text, kKeyword);
  if (found.empty()) return {};
  const Snippet rest = part(found.front() + kKeyword.size()).trimmed();
  const bool bracketed = rest.text.starts_with('(');
  const std::size_t end = bracketed ? closingBracket(rest.text, 0) : findOutsideBrackets(rest.text, " */+-)", 1);
  if (bracketed && end == kNowhere) return {};
  const Snippet operand = bracketed ? rest.part(0, end + 1) : rest.part(0, end);
  return {part(found.front(), operand.offset + operand.text.size() - offset - found.front()),
          bracketed ? operand.part(1, end - 1).trimmed() : operand};
}

std::vector<std::string_view> identifiersIn(std::string_view code) {
  std::vector<std::string_view> identifiers;
  for (std::size_t at = 0; at < code.size();) {
    const auto end =
        static_cast<std::size_t>(std::ranges::find_if_not(code.substr(at), isWordCharacter) - code.begin());
    const bool isMember = code.substr(0, at).ends_with('.') || code.substr(0, at).ends_with("->");
    if (end > at && !isMember && (code[at] < '0' || code[at] > '9')) identifiers.push_back(code.substr(at, end - at));
    at = end + 1;
  }
  return identifiers;
}

Snippet CallText::argument(std::size_t index) const { return index < arguments.size() ? arguments[index] : Snippet(); }

std::optional<Fix> CallText::rewritten(std::vector<std::pair<Snippet, std::string>> replacements) const {
  std::ranges::sort(replacements, {}, [](const auto& replacement) { return replacement.first.offset; });
  Fix fix;
  std::string call;
  std::size_t kept = whole.offset;
  for (const auto& [old, text] : replacements) {
    const std::size_t end = old.offset + old.text.size();
    if (old.empty() || old.offset < kept || end > whole.offset + whole.text.size()) return std::nullopt;
    call.append(whole.text.substr(kept - whole.offset, old.offset - kept)).append(text);
    fix.edits.push_back({old.source, old.offset, old.text.size(), text});
    kept = end;
  }
  call.append(whole.text.substr(kept - whole.offset));
  fix.preview = Snippet{.text = call}.spelled() + (discarded ? ";" : "");
  return fix;
}

}  // namespace memlane::rules
