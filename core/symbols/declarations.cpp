#include "core/symbols/declarations.h"

#include <algorithm>
#include <array>
#include <span>

#include "core/symbols/names.h"

namespace memlane::symbols {
namespace {

using Tokens = std::vector<std::string_view>;

constexpr auto kQualifiers = std::to_array<std::string_view>({
    "const",
    "volatile",
    "struct",
    "class",
    "union",
    "enum",
    "typename",
    "register",
    "__restrict__",
    "__restrict",
    "__grid_constant__",
});

constexpr auto kBuiltInTypes = std::to_array<std::string_view>({
    "void",
    "bool",
    "char",
    "short",
    "int",
    "long",
    "signed",
    "unsigned",
    "float",
    "double",
});

bool isAmong(std::string_view token, std::span<const std::string_view> words) {
  return std::ranges::find(words, token) != words.end();
}

/// Words and single signs, without comments, up to the function's body.
Tokens tokenize(std::string_view text, std::string_view function) {
  Tokens tokens;
  const auto skipPast = [&](std::string_view end) {
    const std::size_t at = text.find(end, 2);
    text.remove_prefix(at == std::string_view::npos ? text.size() : at + end.size());
  };
  while (!text.empty()) {
    if (text.starts_with("//") || text.starts_with("/*")) {
      skipPast(text[1] == '/' ? "\n" : "*/");
      continue;
    }
    const std::size_t length =
        std::max<std::size_t>(1, std::ranges::find_if_not(text, isIdentifierLetter) - text.begin());
    const std::string_view token = text.substr(0, length);
    text.remove_prefix(length);
    if (tokens.empty() ? token != function : token.find_first_of(" \t\r\n\\") == 0) continue;
    if (token == "{" || token == ";") break;
    tokens.push_back(token);
  }
  return tokens;
}

/// The word that follows the type. In `float (*rows)[4]` and `int (*pick)(int n)` it comes before the first `)`.
std::string nameIn(std::span<const std::string_view> parameter) {
  std::string_view name;
  bool hasType = false;
  int templateDepth = 0;
  for (std::size_t at = 0; at < parameter.size(); ++at) {
    const std::string_view token = parameter[at];
    templateDepth += static_cast<int>(token == "<") - static_cast<int>(token == ">");
    if (templateDepth > 0) continue;
    if (token == "=" || token == "[" || token == ")") break;
    if (!isIdentifierLetter(token[0]) || isAmong(token, kQualifiers)) continue;
    const bool isType = !hasType || isAmong(token, kBuiltInTypes) || parameter[at - 1] == ":";
    name = isType ? "" : token;
    hasType = true;
  }
  return std::string(name);
}

}  // namespace

std::vector<std::string> parameterNames(std::string_view text, std::uint32_t line, std::string_view function) {
  for (; line > 1; --line) text.remove_prefix(text.find('\n') + 1);
  const Tokens tokens = tokenize(text, function);
  std::vector<std::string> names;
  auto start = std::ranges::find(tokens, "(");
  int depth = 0;
  for (auto token = start; token != tokens.end(); ++token) {
    if (*token == "(" || *token == "<") ++depth;
    if (*token == ")" || *token == ">") --depth;
    if (depth == 0 || (depth == 1 && *token == ",")) {
      if (token - start > 1) names.push_back(nameIn({start + 1, token}));
      start = token;
    }
    if (depth == 0) return names;
  }
  return {};
}

}  // namespace memlane::symbols
