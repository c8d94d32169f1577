#include "core/matrix/lines.h"

#include <algorithm>

#include "core/matrix/matrix.h"

namespace memlane::matrix {
namespace {

constexpr std::size_t kLongestQuote = 40;

bool isBlank(char letter) { return letter == ' ' || letter == '\t'; }

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && isBlank(text.front())) text.remove_prefix(1);
  while (!text.empty() && isBlank(text.back())) text.remove_suffix(1);
  return text;
}

void addWord(std::vector<std::string_view>& words, std::string_view word) {
  if (words.size() > kMostRows)
    throw MatrixError("a line is past the limit of " + std::to_string(kMostRows) + " columns");
  words.push_back(word);
}

void splitAtBlanks(std::string_view text, std::vector<std::string_view>& words) {
  words.clear();
  for (text = trimmed(text); !text.empty(); text = trimmed(text.substr(words.back().size()))) {
    addWord(words, {text.begin(), std::ranges::find_if(text, isBlank)});
  }
}

std::string quoted(std::string_view text) {
  std::string shown(text.substr(0, kLongestQuote));
  std::ranges::replace_if(shown, [](unsigned char letter) { return letter < ' '; }, '?');
  return "'" + shown + (text.size() > kLongestQuote ? "...'" : "'");
}

bool Lines::next() {
  while (!rest_.empty()) {
    line_ = {rest_.begin(), std::ranges::find_if(rest_, [](char letter) { return letter == '\n' || letter == '\r'; })};
    rest_.remove_prefix(line_.size());
    rest_.remove_prefix(std::min<std::size_t>(rest_.size(), rest_.starts_with("\r\n") ? 2 : 1));
    ++number_;
    const std::string_view content = trimmed(line_);
    // A spreadsheet's #N/A or #DIV/0! is a broken value, not a comment.
    const std::string_view firstCell = content.substr(0, content.find_first_of(",;\t "));
    const bool isBrokenCell = firstCell == "#N/A" || firstCell.ends_with('!') || firstCell.ends_with('?');
    if (!content.empty() && content[0] != '%' && (content[0] != '#' || isBrokenCell)) return true;
  }
  return false;
}

void Lines::fail(const std::string& cause) const {
  throw MatrixError("line " + std::to_string(number_) + ": " + cause);
}

}  // namespace memlane::matrix
