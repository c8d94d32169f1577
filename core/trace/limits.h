// What a reader takes from a trace, which may be anyone's. docs/limits.md states these.
#pragma once

#include <cstdint>
#include <string>

namespace memlane::trace {

/// Of the file, and of all its frames once they are expanded.
inline constexpr std::uint64_t kLargestTrace = std::uint64_t{2} << 30;
inline constexpr std::uint32_t kLargestChunkFrame = 64 << 10;
/// In the lists of one frame, or of one lesson file. A byte can stand for an entry a hundred times its size.
inline constexpr std::uint64_t kMostListEntries = 1 << 21;
inline constexpr std::size_t kMostSources = 1 << 13;
inline constexpr std::size_t kLongestName = 1024;
inline constexpr int kDeepestType = 64;
/// Members at every level, with an array's element counted once.
inline constexpr std::uint64_t kMostPartsOfType = 1 << 16;

/// The records that are kept may take this much memory, and so much more for each byte of the file.
inline constexpr std::uint64_t kMemoryForAnyTrace = 128 << 20;
inline constexpr std::uint64_t kMemoryPerByte = 4000;

inline constexpr const char* kOutOfMemory = "there is not enough memory for it";

/// "64 KiB", "2 GiB"
inline std::string limitText(std::uint64_t bytes) {
  const int unit = bytes >= 1 << 30 ? 3 : (bytes >= 1 << 20 ? 2 : 1);
  return std::to_string(bytes >> (10 * unit)) + ' ' + " KMG"[unit] + "iB";
}

}  // namespace memlane::trace
