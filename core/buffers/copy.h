// SPDX-License-Identifier: MIT
#pragma once

#include "core/buffers/buffer.h"

namespace memlane::buffers {

/// What a copy asked of CUDA.
struct CopyCost {
  std::uint64_t calls = 0;
  std::uint64_t bytes = 0;
};

/// Copies between any two layouts and kinds of memory, and returns when the source may be changed again. Elements
/// that must be rearranged pass through a buffer on the host. Throws CudaError, or std::invalid_argument if the two
/// differ in their elements or their dimensions.
CopyCost copy(Buffer& destination, const Buffer& source);

}  // namespace memlane::buffers
