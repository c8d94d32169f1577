#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace memlane::matrix {

std::string_view trimmed(std::string_view text);
/// Throws MatrixError if `words` already has as many as a row may, beside its label.
void addWord(std::vector<std::string_view>& words, std::string_view word);
/// Replaces `words` with those of `text`.
void splitAtBlanks(std::string_view text, std::vector<std::string_view>& words);
/// In quotes, for a message: cut short, and without control characters.
std::string quoted(std::string_view text);

/// Walks through a text's lines, whichever system's line ends it has.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  /// Moves to the next line that is neither blank nor a comment, which starts with % or #. False at the end.
  bool next();
  [[nodiscard]] std::string_view text() const { return line_; }
  /// Throws MatrixError with this line's number.
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  std::string_view rest_;
  std::string_view line_;
  std::size_t number_ = 0;
};

}  // namespace memlane::matrix
