// SPDX-License-Identifier: MIT
// The GPU that the emulated device describes itself as: the limits of compute capability 8.0, on a small chip.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/trace/calls.h"

namespace memlane::emulator::model {

inline constexpr std::string_view kName = "memlane emulated device";
inline constexpr int kMajor = 8;
inline constexpr int kMinor = 0;
inline constexpr int kMultiprocessors = 8;
inline constexpr int kWarpSize = 32;

inline constexpr int kThreadsPerBlock = 1024;
inline constexpr trace::Dim3 kLargestBlock{1024, 1024, 64};
inline constexpr trace::Dim3 kLargestGrid{2147483647, 65535, 65535};
inline constexpr int kThreadsPerMultiprocessor = 2048;
inline constexpr int kBlocksPerMultiprocessor = 32;
inline constexpr int kRegistersPerThread = 32;  ///< never what limits occupancy

inline constexpr int kSharedBytesPerBlock = 48 * 1024;
inline constexpr int kOptInSharedBytesPerBlock = 163 * 1024;
inline constexpr int kReservedSharedBytesPerBlock = 1024;
inline constexpr int kSharedBytesPerMultiprocessor = 164 * 1024;
inline constexpr int kConstantBytes = 64 * 1024;
inline constexpr int kLocalBytesPerThread = 512 * 1024;

inline constexpr int kTextureAlignment = 512;
inline constexpr int kTexturePitchAlignment = 32;
inline constexpr int kHighestPriority = -5;

/// The value of a cudaDeviceAttr; nothing if there is no such attribute.
std::optional<int> attribute(int id);

/// cudaDeviceProp lost some members in CUDA 13.
enum class PropertiesLayout : std::uint8_t { Cuda12, Cuda13 };
trace::Bytes properties(PropertiesLayout layout, std::uint64_t capacity);

/// How many such blocks one multiprocessor holds at a time.
int residentBlocks(std::uint64_t threads, std::uint64_t sharedBytes);

}  // namespace memlane::emulator::model
