#include "core/matrix/cell.h"

#include <algorithm>
#include <array>

#include "core/matrix/lines.h"
#include "core/matrix/number.h"

namespace memlane::matrix {
namespace {

constexpr std::string_view kDigits = "0123456789";
constexpr std::string_view kMinusSign = "\u2212";  // in tables copied from papers and web pages

/// Removes the marks of "1,234,567" from the start of `text`. False if there is one in any other place.
bool removeGrouping(std::string& text, char mark) {
  const std::size_t first = text.find_first_not_of("+-");
  std::size_t at = text.find_first_not_of(kDigits, first);
  if (at != std::string::npos && at > first && at <= first + 3 && text[first] != '0') {
    for (; at < text.size() && text[at] == mark; at += 4) {
      if (std::min(text.find_first_not_of(kDigits, at + 1), text.size()) != at + 4) return false;
    }
  }
  if (text.find(mark, at) != std::string::npos) return false;
  std::erase(text, mark);
  return true;
}

}  // namespace

void splitCells(std::string_view line, char separator, std::vector<std::string_view>& cells) {
  if (separator == ' ') return splitAtBlanks(line, cells);
  cells.clear();
  for (bool more = true; more;) {
    bool inQuotes = false;
    const auto* end = std::ranges::find_if(line, [&](char letter) {
      inQuotes ^= letter == '"';
      return letter == separator && !inQuotes;
    });
    std::string_view cell = trimmed({line.begin(), end});
    if (cell.size() >= 2 && cell.starts_with('"') && cell.ends_with('"'))
      cell = trimmed(cell.substr(1, cell.size() - 2));
    addWord(cells, cell);
    more = end != line.end();
    if (more) line = {end + 1, line.end()};
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

std::optional<Value> parseCell(std::string_view cell, char decimalMark) {
  if (const auto plain = decimalMark == '.' ? parseValue(cell) : std::nullopt) return plain;
  std::string text(cell);
  if (text.starts_with(kMinusSign)) text.replace(0, kMinusSign.size(), "-");
  if (!removeGrouping(text, decimalMark == '.' ? ',' : '.')) return std::nullopt;
  std::ranges::replace(text, decimalMark, '.');
  return parseValue(text);
}

bool looksNumeric(std::string_view cell) {
  constexpr auto kMissing = std::to_array<std::string_view>({"NA", "N/A", "n/a", "null", "NULL", "None", "-", "?"});
  const std::size_t first = cell.find_first_not_of("+-.,(");
  const bool startsWithDigit = first != std::string_view::npos && kDigits.find(cell[first]) != std::string_view::npos;
  return startsWithDigit || cell.starts_with(kMinusSign) || cell.starts_with('#') ||
         std::ranges::count(kMissing, cell) > 0 || parseValue(cell);
}

}  // namespace memlane::matrix
