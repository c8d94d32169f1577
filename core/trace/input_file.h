#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace memlane::trace {

/// All of a file or a pipe. Throws std::runtime_error, naming the path and the cause, if it cannot be read or holds
/// more than `most` bytes, which is a whole number of KiB.
std::string readFile(const std::filesystem::path& path, std::uint64_t most);

}  // namespace memlane::trace
