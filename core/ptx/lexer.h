// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace memlane::ptx {

class ParseError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Number {
  enum class Kind : std::uint8_t { Integer, Float, Double };
  Kind kind = Kind::Integer;
  std::uint64_t bits = 0;

  /// The bits that stand for this number as a float of `width` bits. Integers are left as they are.
  [[nodiscard]] std::uint64_t bitsAs(unsigned width) const;
};

/// Splits PTX into names ("ld.param.u32", "%tid.x"), directives (".reg"), numbers, strings and single marks.
/// The token at the end of the text is empty.
class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) { advance(); }

  [[nodiscard]] std::string_view peek() const { return token_; }
  [[nodiscard]] bool atEnd() const { return token_.empty(); }
  [[nodiscard]] bool atDirective() const { return token_.starts_with('.'); }
  [[nodiscard]] bool atNumber() const;
  [[nodiscard]] bool atName() const;

  /// Fails at the end of the text.
  std::string_view take();
  bool accept(std::string_view token);
  void expect(std::string_view token);
  std::string_view takeName();
  /// With its sign, if any.
  Number takeNumber();
  std::uint64_t takeInteger() { return takeNumber().bits; }
  /// "+4", "+-4", "-4" or nothing.
  std::uint64_t takeOffset();
  /// Without the quotes, and with escapes resolved.
  std::string takeString();
  /// At a '{': the text between it and its partner, which is passed over without being split.
  std::string_view takeBraces();
  /// The text up to the next ';', which is taken too.
  std::string_view takeStatement();

  /// The text from the start of `token`, which was taken, to the end of the last that was.
  [[nodiscard]] std::string_view since(std::string_view token) const {
    return {token.begin(), text_.begin() + takenEnd_};
  }

  [[noreturn]] void fail(std::string_view expected) const;

 private:
  void advance();
  void skipBlanks();
  [[nodiscard]] std::size_t endOfComment(std::size_t start) const;
  [[nodiscard]] std::size_t endOfString(std::size_t start) const;
  [[nodiscard]] std::size_t endOfWord(std::size_t start) const;
  [[nodiscard]] std::size_t tokenStart() const { return position_ - token_.size(); }

  std::string_view text_;
  std::string_view token_;
  std::size_t position_ = 0;  ///< just past token_
  std::size_t takenEnd_ = 0;
};

}  // namespace memlane::ptx
