// Taking apart what people type into view files and lessons.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace memlane::figure {

/// Without a byte order mark or line endings.
std::vector<std::string_view> linesOf(std::string_view text);
/// Throws std::invalid_argument for what Notepad saves as "Unicode", and PowerShell writes with >.
void refuseUtf16(std::string_view text);
/// The items of "a, b, c".
std::vector<std::string> itemsOf(std::string_view list);
std::string_view trimmed(std::string_view text);

}  // namespace memlane::figure
