// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>

namespace memlane::buffers {

enum class Memory : std::uint8_t { Pageable, Pinned, Managed, Device };

}  // namespace memlane::buffers
