// SPDX-License-Identifier: MIT
#include "core/ptx/lexer.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <optional>

namespace memlane::ptx {
namespace {

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || c == '%'; }

template <class T, class... Base>
std::optional<T> parseWhole(std::string_view text, Base... base) {
  T value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

std::optional<Number> parseNumber(std::string_view text) {
  const auto digits = [](std::string_view part, int base, Number::Kind kind) -> std::optional<Number> {
    if (part.ends_with('U')) part.remove_suffix(1);
    const auto bits = parseWhole<std::uint64_t>(part, base);
    return bits ? std::optional(Number{kind, *bits}) : std::nullopt;
  };
  if (text.size() > 2 && text[0] == '0') {
    switch (text[1] | ('a' - 'A')) {
      case 'x': return digits(text.substr(2), 16, Number::Kind::Integer);
      case 'b': return digits(text.substr(2), 2, Number::Kind::Integer);
      case 'f': return digits(text.substr(2), 16, Number::Kind::Float);
      case 'd': return digits(text.substr(2), 16, Number::Kind::Double);
      default: break;
    }
  }
  if (const auto integer = digits(text, text.starts_with('0') ? 8 : 10, Number::Kind::Integer)) return integer;
  const auto real = parseWhole<double>(text);
  return real ? std::optional(Number{Number::Kind::Double, std::bit_cast<std::uint64_t>(*real)}) : std::nullopt;
}

}  // namespace

std::uint64_t Number::bitsAs(unsigned width) const {
  if (kind == Kind::Double && width == 32) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(bits)));
  }
  if (kind == Kind::Float && width == 64) {
    return std::bit_cast<std::uint64_t>(static_cast<double>(std::bit_cast<float>(static_cast<std::uint32_t>(bits))));
  }
  return bits;
}

bool Lexer::atNumber() const { return !atEnd() && (isDigit(token_[0]) || token_[0] == '-'); }
bool Lexer::atName() const { return !atEnd() && isLetter(token_[0]); }

std::string_view Lexer::take() {
  if (atEnd()) fail("more");
  const std::string_view token = token_;
  advance();
  return token;
}

bool Lexer::accept(std::string_view token) {
  if (token_ != token) return false;
  advance();
  return true;
}

void Lexer::expect(std::string_view token) {
  if (!accept(token)) fail("'" + std::string(token) + "'");
}

std::string_view Lexer::takeName() {
  if (!atName()) fail("a name");
  return take();
}

Number Lexer::takeNumber() {
  const bool negative = accept("-");
  std::optional<Number> number = atNumber() ? parseNumber(token_) : std::nullopt;
  if (!number) fail("a number");
  advance();
  if (!negative) return *number;
  if (number->kind == Number::Kind::Integer) return {number->kind, 0 - number->bits};
  return {number->kind, number->bits ^ (std::uint64_t{1} << (number->kind == Number::Kind::Float ? 31U : 63U))};
}

std::uint64_t Lexer::takeOffset() {
  std::uint64_t offset = 0;
  while (accept("+") || token_ == "-") offset += takeInteger();
  return offset;
}

std::string Lexer::takeString() {
  if (token_.size() < 2 || token_.front() != '"' || token_.back() != '"') fail("a string");
  const std::string_view quoted = take();
  std::string text;
  for (std::size_t i = 1; i + 1 < quoted.size(); ++i) {
    if (quoted[i] != '\\') {
      text += quoted[i];
    } else if (const auto code = parseWhole<std::uint8_t>(quoted.substr(i + 1, 3), 8)) {
      text += static_cast<char>(*code);
      i += 3;
    } else {
      text += quoted[++i];
    }
  }
  return text;
}

std::string_view Lexer::takeBraces() {
  if (token_ != "{") fail("'{'");
  const std::size_t start = position_;
  std::size_t depth = 1;
  for (std::size_t i = start; i < text_.size(); ++i) {
    switch (text_[i]) {
      case '/': i = std::max(i + 1, endOfComment(i)) - 1; break;
      case '"': i = endOfString(i) - 1; break;
      case '{': ++depth; break;
      case '}':
        if (--depth > 0) break;
        position_ = i + 1;
        advance();
        return text_.substr(start, i - start);
      default: break;
    }
  }
  fail("a '}' to match");
}

std::string_view Lexer::takeStatement() {
  const std::size_t start = tokenStart();
  const std::size_t end = text_.find(';', start);
  if (end == std::string_view::npos) fail("a ';' to follow");
  position_ = end + 1;
  advance();
  return text_.substr(start, end - start);
}

void Lexer::fail(std::string_view expected) const {
  constexpr std::size_t kExcerpt = 60;
  const std::string_view rest = text_.substr(tokenStart(), kExcerpt);
  const std::string place = atEnd() ? "its end" : "\"" + std::string(rest.substr(0, rest.find('\n'))) + "\"";
  throw ParseError("The PTX cannot be read: expected " + std::string(expected) + " at " + place + ".");
}

void Lexer::advance() {
  takenEnd_ = position_;
  skipBlanks();
  const std::size_t start = position_;
  if (start < text_.size()) {
    const char first = text_[start];
    if (first == '"') {
      position_ = endOfString(start);
    } else {
      position_ = isLetter(first) || isDigit(first) || first == '.' ? endOfWord(start) : start + 1;
    }
  }
  token_ = text_.substr(start, position_ - start);
}

void Lexer::skipBlanks() {
  while (position_ < text_.size()) {
    const auto c = static_cast<unsigned char>(text_[position_]);
    if (c <= ' ') {
      ++position_;
    } else if (c != '/' || endOfComment(position_) == position_) {
      return;
    } else {
      position_ = endOfComment(position_);
    }
  }
}

std::size_t Lexer::endOfComment(std::size_t start) const {
  const std::string_view opening = text_.substr(start, 2);
  if (opening == "//") return std::min(text_.find('\n', start), text_.size());
  if (opening == "/*") return std::min(text_.find("*/", start + 2), text_.size() - 2) + 2;
  return start;
}

std::size_t Lexer::endOfString(std::size_t start) const {
  std::size_t i = start + 1;
  while (i < text_.size() && text_[i] != '"') i += text_[i] == '\\' ? 2 : 1;
  return std::min(i + 1, text_.size());
}

std::size_t Lexer::endOfWord(std::size_t start) const {
  const bool directive = text_[start] == '.';
  std::size_t i = start + 1;
  for (; i < text_.size(); ++i) {
    const char c = text_[i];
    if (isLetter(c) || isDigit(c) || (c == '.' && !directive)) continue;
    if (c != ':' || text_.substr(i, 2) != "::") break;
    ++i;
  }
  return i;
}

}  // namespace memlane::ptx
