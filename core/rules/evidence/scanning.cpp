#include "core/rules/evidence/scanning.h"

#include <algorithm>
#include <cctype>

namespace memlane::rules {
namespace {

bool opens(char character) { return character == '(' || character == '[' || character == '{'; }
bool closes(char character) { return character == ')' || character == ']' || character == '}'; }

std::size_t endOfLiteral(std::string_view text, std::size_t open) {
  std::size_t at = open + 1;
  while (at < text.size() && text[at] != text[open] && text[at] != '\n') at += text[at] == '\\' ? 2 : 1;
  return std::min(at, text.size());
}

}  // namespace

bool isWordCharacter(char character) {
  const auto byte = static_cast<unsigned char>(character);
  return std::isalnum(byte) != 0 || byte == '_' || byte >= 0x80;
}

std::vector<std::size_t> occurrencesOf(std::string_view code, std::string_view word) {
  std::vector<std::size_t> found;
  if (word.empty()) return found;
  for (std::size_t at = code.find(word); at != kNowhere; at = code.find(word, at + 1)) {
    const std::size_t end = at + word.size();
    if ((at == 0 || !isWordCharacter(code[at - 1])) && (end == code.size() || !isWordCharacter(code[end]))) {
      found.push_back(at);
    }
  }
  return found;
}

std::size_t closingBracket(std::string_view code, std::size_t open) {
  int depth = 0;
  for (std::size_t at = open; at < code.size(); ++at) {
    if (opens(code[at])) ++depth;
    if (closes(code[at]) && --depth == 0) return at;
  }
  return kNowhere;
}

std::size_t findOutsideBrackets(std::string_view code, std::string_view characters, std::size_t from) {
  for (std::size_t at = from; at < code.size(); ++at) {
    if (code.substr(at).starts_with("->")) {
      ++at;
    } else if (characters.find(code[at]) != kNowhere) {
      return at;
    } else if (opens(code[at])) {
      at = closingBracket(code, at);
      if (at == kNowhere) break;
    }
  }
  return kNowhere;
}

std::string blankCommentsAndLiterals(std::string_view text) {
  std::string code(text);
  const auto blank = [&](std::size_t from, std::size_t to) {
    for (std::size_t at = from; at < to; ++at) code[at] = code[at] == '\n' ? '\n' : ' ';
    return to;
  };
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    const bool separatesDigits = at > 0 && std::isxdigit(static_cast<unsigned char>(text[at - 1])) != 0;
    if (rest.starts_with("//")) {
      at = blank(at, std::min(text.find('\n', at), text.size()));
    } else if (rest.starts_with("/*")) {
      at = blank(at, std::min(text.find("*/", at + 2), text.size() - 2) + 2);
    } else if (text[at] == '"' || (text[at] == '\'' && !separatesDigits)) {
      at = blank(at + 1, endOfLiteral(text, at)) + 1;
    } else {
      ++at;
    }
  }
  return code;
}

std::string withoutWhiteSpace(std::string_view text) {
  std::string result(text);
  std::erase_if(result, [](char character) { return kWhiteSpace.find(character) != kNowhere; });
  return result;
}

}  // namespace memlane::rules
