// SPDX-License-Identifier: MIT
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace memlane::buffers {

enum class Memory : std::uint8_t { Pageable, Pinned, Managed, Device };

inline constexpr std::array kHostMemories{Memory::Pageable, Memory::Pinned, Memory::Managed};

constexpr std::string_view nameOf(Memory memory) {
  return std::array{"pageable", "pinned", "managed", "device"}.at(static_cast<std::size_t>(memory));
}

}  // namespace memlane::buffers
