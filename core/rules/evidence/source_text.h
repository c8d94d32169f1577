// The text of the user's calls. Verdicts come from the run; the text gives them the user's own words, tells which
// variable an argument was, and shows where an edit goes. It is not a C++ parser: in doubt it finds nothing.
#pragma once

#include <string_view>

#include "core/rules/finding.h"

namespace memlane::rules {

/// Line `line` without its line ending; empty if there is none.
std::string_view lineOf(std::string_view text, std::uint32_t line);

/// A piece of a source. Empty where the text was not found, as in a macro or without debug information.
struct Snippet {
  trace::SourceId source = 0;
  std::size_t offset = 0;
  std::string_view text;

  [[nodiscard]] bool empty() const { return text.empty(); }
  [[nodiscard]] Snippet part(std::size_t from, std::size_t length = std::string_view::npos) const;
  [[nodiscard]] Snippet trimmed() const;
  /// Without the casts and parentheses around it.
  [[nodiscard]] Snippet bare() const;
  /// On one line, with runs of white space as one space.
  [[nodiscard]] std::string spelled() const;
  /// The first `sizeof` with its operand, and the operand alone.
  [[nodiscard]] std::pair<Snippet, Snippet> firstSizeof() const;
};

/// The identifiers in `code`, other than members' names.
std::vector<std::string_view> identifiersIn(std::string_view code);

struct CallText {
  Snippet whole;
  Snippet callee;
  std::vector<Snippet> arguments;
  std::vector<Snippet> configuration;  ///< between <<< and >>>
  bool discarded = false;              ///< it is a statement of its own, so nothing looks at its result

  [[nodiscard]] Snippet argument(std::size_t index) const;
  /// The call with some of its parts replaced. None if one of them was not found.
  [[nodiscard]] std::optional<Fix> rewritten(std::vector<std::pair<Snippet, std::string>> replacements) const;
};

class Code {
 public:
  explicit Code(const trace::Source& source);

  /// The one call of `function` in the statement at `line`.
  [[nodiscard]] CallText call(std::uint32_t line, std::string_view function) const;
  [[nodiscard]] CallText launch(std::uint32_t line) const;
  /// Without comments and the contents of literals.
  [[nodiscard]] std::string_view text() const { return code_; }
  /// The line without comments and the contents of literals.
  [[nodiscard]] std::string_view line(std::uint32_t line) const;
  [[nodiscard]] bool mentions(std::uint32_t line, std::string_view identifier) const;
  /// The value that `name` has at `line`, if one assignment or #define alone can have given it.
  [[nodiscard]] Snippet definitionOf(std::string_view name, std::uint32_t line) const;
  /// False if the function around `line` nowhere assigns `name`, takes its address or hands it to a function.
  [[nodiscard]] bool maySet(std::string_view name, std::uint32_t line) const;
  /// Whether the function around `line` may set `name` in any way but by passing its address to a CUDA call.
  [[nodiscard]] bool mayAssign(std::string_view name, std::uint32_t line) const;
  /// A comment on the line, or alone on the line above, says `memlane: ignore RULE`.
  [[nodiscard]] bool ignores(std::uint32_t line, std::string_view rule) const;

 private:
  [[nodiscard]] Snippet snippet(std::size_t from, std::size_t to) const;
  [[nodiscard]] std::vector<Snippet> split(std::size_t from, std::size_t to) const;
  [[nodiscard]] CallText callAt(std::size_t start, std::size_t calleeEnd, std::size_t open) const;
  [[nodiscard]] Snippet vicinityOf(std::uint32_t line) const;
  [[nodiscard]] CallText onlyOneAt(std::uint32_t line, const std::vector<CallText>& calls) const;
  [[nodiscard]] std::uint32_t lineAt(std::size_t offset) const;
  /// Where `name` stands in the function or class around `line`, or else outside all of them.
  [[nodiscard]] std::vector<std::size_t> occurrencesAround(std::string_view name, std::uint32_t line,
                                                           bool outside) const;
  [[nodiscard]] std::vector<Snippet> definitions(std::string_view name, const std::vector<std::size_t>& places) const;

  const trace::Source* source_;
  std::string code_;  ///< the text with comments and the contents of literals blanked, so offsets are the same
  std::vector<std::size_t> lineStarts_;
  std::vector<std::pair<std::size_t, std::size_t>> bodies_;  ///< of the functions and classes that are in no other
};

}  // namespace memlane::rules
