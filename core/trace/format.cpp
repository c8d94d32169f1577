#include "core/trace/format.h"

#include <xxhash.h>

#include <cstddef>

namespace memlane::trace {

std::uint32_t checksumOf(std::span<const std::uint8_t> bytes) {
  return static_cast<std::uint32_t>(XXH3_64bits(bytes.data(), bytes.size()));
}

std::uint32_t checksumOf(const FrameHeader& header) {
  return static_cast<std::uint32_t>(XXH3_64bits(&header, offsetof(FrameHeader, checksum)));
}

}  // namespace memlane::trace
