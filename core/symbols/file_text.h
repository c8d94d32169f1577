#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace memlane::symbols {

/// All the bytes of a regular file; none if it cannot be read.
std::optional<std::string> fileText(const std::filesystem::path& path);

}  // namespace memlane::symbols
