// SPDX-License-Identifier: MIT
// Reading an image as a GPU's texture unit does. The rules are the programming guide's, under "Texture Fetching".
#pragma once

#include <driver_types.h>
#include <texture_types.h>

#include "core/emulator/kernel/textures.h"
#include "core/layout/region.h"

namespace memlane::emulator {

inline std::uint64_t texelBytes(const cudaChannelFormatDesc& format) {
  return (format.x + format.y + format.z + format.w) / 8;
}

/// True for 1, 2 or 4 equal channels of integers, halves or floats.
bool isPlainFormat(const cudaChannelFormatDesc& format);

struct Image {
  const std::uint8_t* bytes = nullptr;
  layout::Region texels;  ///< its address is not used; layers and a cube's faces are slices
  cudaChannelFormatDesc format{};
};

/// The bits of four floats or four integers.
using Texel = std::array<std::uint32_t, 4>;

Texel sample(const Image& image, const cudaTextureDesc& sampling, const TextureFetch& fetch);

}  // namespace memlane::emulator
