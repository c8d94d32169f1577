// The framing of a trace file, shared by its writer and reader. docs/trace-format.md describes it.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace memlane::trace {

inline constexpr std::uint32_t kFormatVersion = 1;

/// The line endings and the high bit show up a transfer in text mode.
inline constexpr std::array<char, 12> kMagic = {'\x89', 'M', 'E', 'M', 'L', 'A', 'N', 'E', '\r', '\n', '\x1a', '\n'};

struct FileHeader {
  std::array<char, 12> magic = kMagic;
  std::uint32_t version = kFormatVersion;
};

enum class FrameKind : std::uint32_t { Records, Chunk };

/// Comes before each zstd frame.
struct FrameHeader {
  FrameKind kind = FrameKind::Records;
  std::uint32_t storedSize = 0;
  std::uint32_t plainSize = 0;
  std::uint32_t bodyChecksum = 0;
  std::uint32_t checksum = 0;  ///< of the fields above, so that a damaged size is not taken for a cut
};

inline constexpr std::uint32_t kMaxFrameSize = 64U << 20;

std::uint32_t checksumOf(std::span<const std::uint8_t> bytes);
std::uint32_t checksumOf(const FrameHeader& header);

}  // namespace memlane::trace
