// SPDX-License-Identifier: MIT
#include "core/emulator/runtime/texels.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>

namespace memlane::emulator {
namespace {

using Indices = std::array<std::int64_t, 3>;

/// Interpolation weights have 8 fractional bits.
constexpr double kWeightSteps = 256;
/// Keeps wild coordinates within an integer.
constexpr double kFarthest = 1e15;
constexpr std::int64_t kFaces = 6;

/// Several times as fast as std::floor on a processor that may lack SSE 4.1.
std::int64_t floorOf(double value) {
  const auto truncated = static_cast<std::int64_t>(value);
  return static_cast<double>(truncated) > value ? truncated - 1 : truncated;
}

double toWholeSteps(double value) { return static_cast<double>(floorOf((value * kWeightSteps) + 0.5)) / kWeightSteps; }

std::uint32_t bitsOf(float value) { return std::bit_cast<std::uint32_t>(value); }

std::uint32_t decode(const std::uint8_t* bytes, const cudaChannelFormatDesc& format, bool normalize) {
  const int bits = format.x;
  std::uint32_t raw = bytes[0];
  if (bits == 32) {
    std::memcpy(&raw, bytes, sizeof raw);
    return raw;
  }
  if (bits == 16) raw |= bytes[1] << 8U;
  if (format.f == cudaChannelFormatKindFloat) return bitsOf(std::bit_cast<_Float16>(static_cast<std::uint16_t>(raw)));
  if (format.f == cudaChannelFormatKindUnsigned) {
    return normalize ? bitsOf(static_cast<float>(raw) / static_cast<float>((1 << bits) - 1)) : raw;
  }
  const std::int32_t value = static_cast<std::int32_t>(raw << (32 - bits)) >> (32 - bits);
  if (!normalize) return value;
  return bitsOf(std::max(-1.0F, static_cast<float>(value) / static_cast<float>((1 << (bits - 1)) - 1)));
}

/// The two texels that a coordinate lies between, on one axis; -1 stands for the border.
struct Neighbours {
  std::array<std::int64_t, 2> index{};
  float weight = 0;  ///< of the second
};

std::int64_t wrapIndex(std::int64_t index, std::int64_t size, cudaTextureAddressMode mode) {
  if (index >= 0 && index < size) return index;
  const auto modulo = [index](std::int64_t period) { return ((index % period) + period) % period; };
  switch (mode) {
    case cudaAddressModeWrap: return modulo(size);
    case cudaAddressModeMirror: return std::min(modulo(2 * size), (2 * size) - 1 - modulo(2 * size));
    case cudaAddressModeBorder: return -1;
    default: return std::clamp<std::int64_t>(index, 0, size - 1);
  }
}

/// Turns a direction into a face and coordinates from 0 to 1 on it.
std::int64_t projectOntoCube(std::array<float, 3>& position) {
  const auto [x, y, z] = position;
  const auto place = [&](int face, float major, float s, float t) {
    position = {((s / std::abs(major)) + 1) / 2, ((t / std::abs(major)) + 1) / 2, 0};
    return face + (major < 0 ? 1 : 0);
  };
  if (std::abs(z) >= std::abs(x) && std::abs(z) >= std::abs(y)) return place(4, z, z < 0 ? -x : x, -y);
  if (std::abs(y) >= std::abs(x)) return place(2, y, x, y < 0 ? -z : z);
  return place(0, x, x < 0 ? z : -z, -y);
}

class Sampler {
 public:
  Sampler(const Image& image, const cudaTextureDesc& sampling) : image_(image), sampling_(sampling) {}

  Texel sample(const TextureFetch& fetch) {
    if (fetch.integerCoordinates) {
      const Indices index{fetch.index[0], fetch.index[1], fetch.index[2]};
      const auto inside = [&](int axis) { return index[axis] >= 0 && index[axis] < image_.size[axis]; };
      return inside(0) && inside(1) && inside(2) ? at(index) : Texel{};
    }
    const bool linear = sampling_.filterMode == cudaFilterModeLinear || fetch.gather;
    locate(fetch, linear);
    if (fetch.gather) {
      const auto component = [&](unsigned which) { return corner(which)[*fetch.gather]; };
      return {component(2), component(3), component(1), component(0)};
    }
    return linear ? blend() : corner(0);
  }

 private:
  /// As on a GPU, a line is a plane of one row that is read at y = 0, which a border colour bleeds into.
  void locate(const TextureFetch& fetch, bool linear) {
    std::array<float, 3> position = fetch.position;
    const Geometry geometry = fetch.geometry;
    const bool cube = geometry == Geometry::Cube || geometry == Geometry::LayeredCube;
    std::int64_t slice = fetch.layer;
    if (cube) slice = (std::min(slice, (image_.size[2] - 1) / kFaces) * kFaces) + projectOntoCube(position);
    slice = std::min(slice, image_.size[2] - 1);
    if (geometry == Geometry::Line || geometry == Geometry::LayeredLine) position[1] = 0;
    axes_[2] = {{slice, slice}};
    for (int axis = 0; axis < (geometry == Geometry::Volume ? 3 : 2); ++axis) {
      const bool normalized = cube || sampling_.normalizedCoords != 0;
      cudaTextureAddressMode mode = sampling_.addressMode[axis];
      if (cube || (!normalized && mode != cudaAddressModeBorder)) mode = cudaAddressModeClamp;
      double coordinate = position[axis] * (normalized ? static_cast<float>(image_.size[axis]) : 1.0F);
      coordinate = std::isnan(coordinate) ? 0 : std::clamp(coordinate, -kFarthest, kFarthest);
      if (linear) coordinate = toWholeSteps(coordinate - 0.5);
      const auto first = floorOf(coordinate);
      axes_[axis] = {
          {wrapIndex(first, image_.size[axis], mode), linear ? wrapIndex(first + 1, image_.size[axis], mode) : 0},
          static_cast<float>(coordinate - static_cast<double>(first))};
    }
  }

  /// Bit n of `which` picks the second neighbour on axis n.
  [[nodiscard]] Texel corner(unsigned which) const {
    const Indices index{axes_[0].index[which & 1U], axes_[1].index[(which >> 1U) & 1U], axes_[2].index[which >> 2U]};
    return std::ranges::min(index) < 0 ? std::bit_cast<Texel>(sampling_.borderColor) : at(index);
  }

  /// The four weights in a plane are whole steps too, and still add up to those of the axes.
  [[nodiscard]] float weightOf(unsigned which) const {
    const float x = axes_[0].weight;
    const float y = axes_[1].weight;
    const auto both = static_cast<float>(toWholeSteps(x * y));
    const std::array inPlane{1 - x - y + both, x - both, y - both, both};
    return inPlane[which % 4] * (which < 4 ? 1 - axes_[2].weight : axes_[2].weight);
  }

  [[nodiscard]] Texel blend() const {
    std::array<float, 4> sum{};
    for (unsigned which = 0; which < 8; ++which) {
      const float weight = weightOf(which);
      if (weight == 0) continue;
      const auto values = std::bit_cast<std::array<float, 4>>(corner(which));
      for (std::size_t channel = 0; channel < sum.size(); ++channel) sum[channel] += weight * values[channel];
    }
    return std::bit_cast<Texel>(sum);
  }

  [[nodiscard]] Texel at(const Indices& index) const {
    const std::uint8_t* bytes =
        image_.bytes + std::inner_product(index.begin(), index.end(), image_.stride.begin(), 0L);
    const bool normalize = sampling_.readMode == cudaReadModeNormalizedFloat;
    const cudaChannelFormatDesc& format = image_.format;
    const auto channel = [&](int number, int bits) {
      return bits > 0 ? decode(bytes + (number * bits / 8), format, normalize) : 0;
    };
    return {channel(0, format.x), channel(1, format.y), channel(2, format.z), channel(3, format.w)};
  }

  const Image& image_;
  const cudaTextureDesc& sampling_;
  std::array<Neighbours, 3> axes_{};
};

}  // namespace

bool isPlainFormat(const cudaChannelFormatDesc& format) {
  const int bits = format.x;
  const bool isFloat = format.f == cudaChannelFormatKindFloat;
  const bool isInteger = format.f == cudaChannelFormatKindSigned || format.f == cudaChannelFormatKindUnsigned;
  const bool knownSize = bits == 32 || bits == 16 || (bits == 8 && isInteger);
  const bool oneOrTwo = (format.y == 0 || format.y == bits) && format.z == 0 && format.w == 0;
  const bool four = format.y == bits && format.z == bits && format.w == bits;
  return (isFloat || isInteger) && knownSize && (oneOrTwo || four);
}

Image::Image(const std::uint8_t* start, const layout::Region& texels, const cudaChannelFormatDesc& texelFormat)
    : bytes(start),
      format(texelFormat),
      stride(std::bit_cast<Indices>(std::array{texelBytes(format), texels.pitch, texels.slicePitch})),
      size(std::bit_cast<Indices>(std::array{texels.width / texelBytes(format), texels.height, texels.depth})) {}

[[gnu::flatten]] Texel sample(const Image& image, const cudaTextureDesc& sampling, const TextureFetch& fetch) {
  return Sampler(image, sampling).sample(fetch);
}

}  // namespace memlane::emulator
