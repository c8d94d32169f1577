#include "core/figure/plain_text.h"

#include <algorithm>
#include <stdexcept>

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
  text.remove_prefix(text.starts_with(kByteOrderMark) ? kByteOrderMark.size() : 0);
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.emplace_back(text.begin(),
                       std::ranges::find_if(text, [](char byte) { return byte == '\r' || byte == '\n'; }));
    text.remove_prefix(lines.back().size());
    text.remove_prefix(std::min<std::size_t>(text.starts_with("\r\n") ? 2 : 1, text.size()));
  }
  return lines;
}

void refuseUtf16(std::string_view text) {
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    throw std::invalid_argument("the file is in UTF-16; save it as UTF-8");
  }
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
