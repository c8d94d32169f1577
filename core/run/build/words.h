// The ways in which compilers quote lists of words.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace memlane::run {

using Words = std::vector<std::string>;

/// True if a shell would take the text as one word, unchanged.
bool isShellSafe(std::string_view text);

/// Splits at `separators`, honouring quotes and backslashes as a compiler's response file does.
Words splitQuoted(std::string_view text, std::string_view separators = " \t\r\n");
/// The inverse of splitQuoted.
std::string joinQuoted(std::span<const std::string> words);

/// The files that the rules of a compiler's dependency file depend on, sorted and each once.
Words prerequisites(std::string_view rules);

inline void append(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

}  // namespace memlane::run
