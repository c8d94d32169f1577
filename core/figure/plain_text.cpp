#include "core/figure/plain_text.h"

#include <algorithm>

namespace memlane::figure {
namespace {

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    pieces.push_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(pieces.back().size() + 1, text.size()));
  }
  return pieces;
}

}  // namespace

std::vector<std::string_view> linesOf(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  std::vector<std::string_view> lines =
      split(text.substr(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0), '\n');
  for (std::string_view& line : lines) line.remove_suffix(line.ends_with('\r') ? 1 : 0);
  return lines;
}

std::vector<std::string> itemsOf(std::string_view list) {
  std::vector<std::string> items;
  for (const std::string_view piece : split(list, ',')) items.emplace_back(trimmed(piece));
  std::erase(items, "");
  return items;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kSpaces = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kSpaces), text.size()));
  return text.substr(0, text.find_last_not_of(kSpaces) + 1);
}

}  // namespace memlane::figure
