#include "core/matrix/number.h"

#include <fmt/format.h>

#include <charconv>

namespace memlane::matrix {
namespace {

template <class Number>
std::optional<Number> parseWhole(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  Number number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

/// Where the sign that starts an imaginary part is, or 0. An exponent's sign does not count.
std::size_t imaginaryStart(std::string_view text) {
  for (std::size_t at = text.size(); at-- > 1;) {
    const bool isSign = text[at] == '+' || text[at] == '-';
    if (isSign && std::string_view("eEdD+").find(text[at - 1]) == std::string_view::npos) return at;
  }
  return 0;
}

}  // namespace

std::optional<double> parseReal(std::string_view text) {
  if (const auto number = parseWhole<double>(text)) return number;
  const std::size_t exponent = text.find_first_of("dD");
  if (exponent == std::string_view::npos) return std::nullopt;
  return parseWhole<double>(std::string(text).replace(exponent, 1, "e"));
}

std::optional<Value> parseValue(std::string_view text) {
  if (const auto real = parseReal(text)) return *real;
  if (text.starts_with('(') && text.ends_with(')')) text = text.substr(1, text.size() - 2);
  if (!text.ends_with('i') && !text.ends_with('j')) return std::nullopt;
  text.remove_suffix(1);
  const std::size_t split = imaginaryStart(text);
  std::string_view imaginaryText = text.substr(split);
  if (imaginaryText.starts_with("+-")) imaginaryText.remove_prefix(1);
  const auto real = split == 0 ? 0.0 : parseReal(text.substr(0, split));
  const bool isUnit = split > 0 && imaginaryText.size() == 1;  // spreadsheets write 3+i
  const auto imaginary = isUnit ? parseReal(std::string(imaginaryText) + "1") : parseReal(imaginaryText);
  return real && imaginary ? std::optional(Value(*real, *imaginary)) : std::nullopt;
}

std::optional<std::uint64_t> parseCount(std::string_view text) { return parseWhole<std::uint64_t>(text); }

std::string format(Value value, bool isComplex) {
  return isComplex ? fmt::format("{}{:+}i", value.real(), value.imag()) : fmt::format("{}", value.real());
}

}  // namespace memlane::matrix
