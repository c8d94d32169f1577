#include "core/rules/evidence/source_text.h"

#include "core/rules/evidence/scanning.h"

namespace memlane::rules {
namespace {

std::string_view trimmedEnd(std::string_view text) { return text.substr(0, text.find_last_not_of(kWhiteSpace) + 1); }
std::string_view trimmedStart(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(kWhiteSpace), text.size()));
}

bool isAssignment(std::string_view rest) { return rest.starts_with('=') && !rest.starts_with("=="); }

/// A closing parenthesis just before a call can only end an `if`, `for` or `while` header, or a cast to void.
bool startsStatement(std::string_view before) {
  before = trimmedEnd(before);
  const std::string_view lastLine = trimmedStart(before.substr(before.rfind('\n') + 1));
  const bool followsPointerCast = before.ends_with("*)");
  return before.empty() || (std::string_view(";{})").find(before.back()) != kNowhere && !followsPointerCast) ||
         before.ends_with("else") || lastLine.starts_with('#');
}

enum class Setting : std::uint8_t { None, NullOrByCuda, Any };

/// What the variable `name` at `start` may be given there.
Setting settingAt(std::string_view code, std::size_t start, std::string_view name) {
  const std::string_view before = trimmedEnd(code.substr(0, start));
  const std::string_view rest = trimmedStart(code.substr(start + name.size()));
  const std::string_view statement = before.substr(before.find_last_of(";{}") + 1);
  const bool inKnownCall = statement.find("cuda") != kNowhere || statement.find(">>>") != kNowhere ||
                           !occurrencesOf(statement, "free").empty();
  if (isAssignment(rest)) {
    const std::string_view value = trimmedEnd(trimmedStart(rest.substr(1, rest.find_first_of(",;") - 1)));
    return value == "nullptr" || value == "NULL" || value == "0" ? Setting::NullOrByCuda : Setting::Any;
  }
  if (before.ends_with('&')) return inKnownCall ? Setting::NullOrByCuda : Setting::Any;
  // The user's own functions and macros may take it by reference.
  const bool isArgument =
      (before.ends_with('(') || before.ends_with(',')) && (rest.starts_with(',') || rest.starts_with(')'));
  return rest.starts_with('{') || rest.starts_with('(') || (isArgument && !inKnownCall) ? Setting::Any : Setting::None;
}

}  // namespace

std::string_view lineOf(std::string_view text, std::uint32_t line) {
  if (line == 0) return {};
  for (; line > 1; --line) {
    const std::size_t end = text.find('\n');
    if (end == kNowhere) return {};
    text.remove_prefix(end + 1);
  }
  return trimmedEnd(text.substr(0, text.find('\n')));
}

Code::Code(const trace::Source& source)
    : source_(&source), code_(blankCommentsAndLiterals(source.text)), lineStarts_{0} {
  for (std::size_t at = code_.find('\n'); at != kNowhere; at = code_.find('\n', at + 1)) lineStarts_.push_back(at + 1);
  for (std::size_t open = code_.find('{'); open != kNowhere; open = code_.find('{', open + 1)) {
    const std::size_t start = code_.find_last_of(";{}", open - (open > 0 ? 1 : 0)) + 1;
    const std::string_view head = std::string_view(code_).substr(start, open - std::min(open, start));
    if (!occurrencesOf(head, "namespace").empty() || !occurrencesOf(head, "extern").empty()) continue;
    const std::size_t close = std::min(closingBracket(code_, open), code_.size());
    bodies_.emplace_back(std::min(code_.find('(', start), open), close);
    open = close;
  }
}

std::uint32_t Code::lineAt(std::size_t offset) const {
  return static_cast<std::uint32_t>(std::ranges::upper_bound(lineStarts_, offset) - lineStarts_.begin());
}

Snippet Code::snippet(std::size_t from, std::size_t to) const {
  const Snippet blanked = Snippet{source_->id, 0, code_}.part(from, to - from).trimmed();
  return Snippet{source_->id, 0, source_->text}.part(blanked.offset, blanked.text.size());
}

std::vector<Snippet> Code::split(std::size_t from, std::size_t to) const {
  std::vector<Snippet> parts;
  while (from < to) {
    const std::size_t comma = std::min(findOutsideBrackets(std::string_view(code_).substr(0, to), ",", from), to);
    parts.push_back(snippet(from, comma));
    from = comma + 1;
  }
  return parts;
}

CallText Code::callAt(std::size_t start, std::size_t calleeEnd, std::size_t open) const {
  const std::size_t close = open < code_.size() && code_[open] == '(' ? closingBracket(code_, open) : kNowhere;
  if (close == kNowhere) return {};
  const std::string_view code = code_;
  return {.whole = snippet(start, close + 1),
          .callee = snippet(start, calleeEnd),
          .arguments = split(open + 1, close),
          .discarded = startsStatement(code.substr(0, start)) && trimmedStart(code.substr(close + 1)).starts_with(';')};
}

/// The compiler gives a call inside a check macro the first or last line of the whole statement.
CallText Code::onlyOneAt(std::uint32_t line, const std::vector<CallText>& calls) const {
  std::vector<const CallText*> matches;
  for (const CallText& call : calls) {
    if (call.whole.empty()) continue;
    const std::size_t end = call.whole.offset + call.whole.text.size();
    const std::size_t first = code_.find_first_not_of(kWhiteSpace, code_.find_last_of(";{}", call.whole.offset) + 1);
    const std::size_t last = std::min(code_.find_first_of(";{", end), code_.size());
    if (lineAt(first) <= line && line <= lineAt(last)) matches.push_back(&call);
  }
  return matches.size() == 1 ? *matches.front() : CallText();
}

/// No call further on can be in the statement at `line`, and few begin further back. Looking only here keeps a long
/// source from being read again for each of its calls.
Snippet Code::vicinityOf(std::uint32_t line) const {
  constexpr std::uint32_t kLongestCall = 30;
  const auto startOf = [&](std::uint32_t number) {
    return number < lineStarts_.size() ? lineStarts_[number] : code_.size();
  };
  const std::size_t from = startOf(line - std::min(line, kLongestCall));
  return Snippet{source_->id, 0, code_}.part(from,
                                             std::min(code_.find_first_of(";{}", startOf(line)), code_.size()) - from);
}

CallText Code::call(std::uint32_t line, std::string_view function) const {
  std::vector<CallText> calls;
  const Snippet vicinity = vicinityOf(line);
  for (const std::size_t place : occurrencesOf(vicinity.text, function)) {
    const std::size_t start = vicinity.offset + place;
    const std::size_t end = start + function.size();
    calls.push_back(callAt(start, end, code_.find_first_not_of(kWhiteSpace, end)));
  }
  return onlyOneAt(line, calls);
}

CallText Code::launch(std::uint32_t line) const {
  std::vector<CallText> calls;
  const Snippet vicinity = vicinityOf(line);
  const std::size_t end = vicinity.offset + vicinity.text.size();
  for (std::size_t open = code_.find("<<<", vicinity.offset); open < end; open = code_.find("<<<", open + 3)) {
    const std::size_t close = code_.find(">>>", open);
    if (close == kNowhere) break;
    const std::size_t start = code_.find_first_not_of(kWhiteSpace, code_.find_last_of(";{})", open) + 1);
    calls.push_back(callAt(start, open, code_.find_first_not_of(kWhiteSpace, close + 3)));
    calls.back().configuration = split(open + 3, close);
  }
  return onlyOneAt(line, calls);
}

std::string_view Code::line(std::uint32_t line) const {
  if (line == 0 || line > lineStarts_.size()) return {};
  return lineOf(std::string_view(code_).substr(lineStarts_[line - 1]), 1);
}

bool Code::mentions(std::uint32_t line, std::string_view identifier) const {
  return !occurrencesOf(this->line(line), identifier).empty();
}

std::vector<std::size_t> Code::occurrencesAround(std::string_view name, std::uint32_t line, bool outside) const {
  const auto bodyAt = [&](std::size_t offset) {
    return std::ranges::find_if(bodies_,
                                [&](const auto& body) { return body.first <= offset && offset <= body.second; });
  };
  const auto own = std::ranges::find_if(
      bodies_, [&](const auto& body) { return lineAt(body.first) <= line && line <= lineAt(body.second); });
  std::vector<std::size_t> places = occurrencesOf(code_, name);
  std::erase_if(places, [&](std::size_t place) {
    const bool isMacro = trimmedEnd(std::string_view(code_).substr(0, place)).ends_with("#define");
    return !isMacro && bodyAt(place) != (outside ? bodies_.end() : own);
  });
  return places;
}

std::vector<Snippet> Code::definitions(std::string_view name, const std::vector<std::size_t>& places) const {
  const std::string_view code = code_;
  std::vector<Snippet> found;
  for (const std::size_t start : places) {
    const std::size_t end = start + name.size();
    const std::string_view before = trimmedEnd(code.substr(0, start));
    const std::string_view rest = trimmedStart(code.substr(end));
    const bool isUpdated = rest.size() > 1 && rest[1] == '=' && std::string_view("+-*/").find(rest[0]) != kNowhere;
    const bool isParameter =
        !before.empty() && isWordCharacter(before.back()) && (rest.starts_with(',') || rest.starts_with(')'));
    if (before.ends_with("#define")) {
      found.push_back(snippet(end, std::min(code.find('\n', end), code.size())));
    } else if (isAssignment(rest)) {
      const std::size_t value = code.size() - rest.size() + 1;
      found.push_back(snippet(value, std::min(findOutsideBrackets(code, ",;)", value), code.size())));
    } else if (isUpdated || isParameter) {
      found.resize(found.size() + 2);
    }
  }
  return found;
}

Snippet Code::definitionOf(std::string_view name, std::uint32_t line) const {
  std::vector<Snippet> found = definitions(name, occurrencesAround(name, line, false));
  if (found.empty()) found = definitions(name, occurrencesAround(name, line, true));
  return found.size() == 1 ? found.front() : Snippet();
}

bool Code::maySet(std::string_view name, std::uint32_t line) const {
  const std::vector<std::size_t> places = occurrencesAround(name, line, false);
  return places.empty() ||
         std::ranges::any_of(places, [&](std::size_t start) { return settingAt(code_, start, name) != Setting::None; });
}

bool Code::mayAssign(std::string_view name, std::uint32_t line) const {
  const std::vector<std::size_t> places = occurrencesAround(name, line, false);
  return places.empty() ||
         std::ranges::any_of(places, [&](std::size_t start) { return settingAt(code_, start, name) == Setting::Any; });
}

bool Code::ignores(std::uint32_t line, std::string_view rule) const {
  const auto asks = [&](std::uint32_t number) {
    constexpr std::string_view kRequest = "memlane: ignore";
    const std::string_view text = lineOf(source_->text, number);
    const std::size_t at = text.find(kRequest);
    return at != kNowhere && !occurrencesOf(text.substr(at + kRequest.size()), rule).empty();
  };
  return asks(line) || (this->line(line - 1).empty() && asks(line - 1));
}

}  // namespace memlane::rules
