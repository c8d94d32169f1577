#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace memlane::symbols {

/// The names of the parameters of `function`, whose declaration begins on `line` of `text`. A parameter with no name
/// gives an empty one. The host's debug information lacks them for kernels, which it knows only as launch stubs.
std::vector<std::string> parameterNames(std::string_view text, std::uint32_t line, std::string_view function);

}  // namespace memlane::symbols
