// Finding words and brackets in C++ text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace memlane::rules {

inline constexpr std::string_view kWhiteSpace = " \t\r\n";
inline constexpr std::size_t kNowhere = std::string_view::npos;

bool isWordCharacter(char character);
/// Where `word` stands as a whole word.
std::vector<std::size_t> occurrencesOf(std::string_view code, std::string_view word);
/// The bracket that closes the one at `open`, or kNowhere.
std::size_t closingBracket(std::string_view code, std::size_t open);
/// The first of `characters` from `from` on that is in no bracket, or kNowhere.
std::size_t findOutsideBrackets(std::string_view code, std::string_view characters, std::size_t from = 0);
/// `text` with spaces for its comments and for the contents of its literals.
std::string blankCommentsAndLiterals(std::string_view text);
std::string withoutWhiteSpace(std::string_view text);

}  // namespace memlane::rules
