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

/// Texels in memory, with what every fetch would otherwise work out again.
struct Image {
  /// The address of `texels` is not used. Layers and a cube's faces are slices.
  Image(const std::uint8_t* start, const layout::Region& texels, const cudaChannelFormatDesc& texelFormat);

  const std::uint8_t* bytes;
  cudaChannelFormatDesc format;
  std::array<std::int64_t, 3> stride;  ///< in bytes
  std::array<std::int64_t, 3> size;    ///< in texels
};

/// The bits of four floats or four integers.
using Texel = std::array<std::uint32_t, 4>;

Texel sample(const Image& image, const cudaTextureDesc& sampling, const TextureFetch& fetch);

}  // namespace memlane::emulator
