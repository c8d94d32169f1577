// From the programming guide's technical specifications; the same for every compute capability from 3.0 on.
#pragma once

#include <cstdint>

namespace memlane::rules {

inline constexpr std::uint64_t kThreadsPerBlock = 1024;
inline constexpr std::uint32_t kBlockDepth = 64;
inline constexpr std::uint32_t kGridWidth = 0x7fffffff;
inline constexpr std::uint32_t kGridHeight = 65535;
inline constexpr std::uint64_t kSharedBytesWithoutOptIn = 48 << 10;

}  // namespace memlane::rules
