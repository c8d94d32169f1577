#include "core/run/build/words.h"

#include <algorithm>
#include <cctype>
#include <set>
#include <utility>

namespace memlane::run {
namespace {

bool isAmong(char letter, std::string_view letters) { return letters.find(letter) != std::string_view::npos; }

}  // namespace

bool isShellSafe(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char letter) {
    const auto code = static_cast<unsigned char>(letter);
    return (code < 0x80 && std::isalnum(code) != 0) || isAmong(letter, "+,-./:=@_");
  });
}

Words splitQuoted(std::string_view text, std::string_view separators) {
  Words words;
  bool inWord = false;
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (quote == 0 && isAmong(letter, separators)) {
      inWord = false;
      continue;
    }
    if (!std::exchange(inWord, true)) words.emplace_back();
    if (letter == '\\' && at + 1 < text.size()) {
      words.back() += text[++at];
    } else if (quote != 0 ? letter == quote : isAmong(letter, "'\"")) {
      quote = quote != 0 ? '\0' : letter;
    } else {
      words.back() += letter;
    }
  }
  return words;
}

std::string joinQuoted(std::span<const std::string> words) {
  std::string text;
  for (const std::string& word : words) {
    text += '"';
    for (const char letter : word) {
      if (isAmong(letter, "\"\\")) text += '\\';
      text += letter;
    }
    text += "\"\n";
  }
  return text;
}

Words prerequisites(std::string_view rules) {
  std::set<std::string> files;
  std::string word;
  bool isTarget = true;
  for (std::size_t at = 0; at < rules.size(); ++at) {
    const char letter = rules[at];
    const char next = at + 1 < rules.size() ? rules[at + 1] : '\0';
    if (letter == '\\' && next == '\n') {
      ++at;
    } else if ((letter == '\\' && isAmong(next, " \t#:")) || (letter == '$' && next == '$')) {
      word += rules[++at];
    } else if (isAmong(letter, " \n")) {
      if (!isTarget && !word.empty()) files.insert(word);
      isTarget = letter == '\n';
      word.clear();
    } else {
      word += letter;
    }
  }
  return {files.begin(), files.end()};
}

}  // namespace memlane::run
