// SPDX-License-Identifier: MIT
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <span>

namespace memlane::record {

/// Maps zeroed memory, or the shared `file`, between two pages that stop an overrun from a neighbouring mapping.
/// Pages cost nothing until they are used. Empty if the system refuses.
std::span<std::uint8_t> mapGuarded(std::size_t size, int file = -1, off_t offset = 0);
void unmapGuarded(std::span<std::uint8_t> memory);

}  // namespace memlane::record
