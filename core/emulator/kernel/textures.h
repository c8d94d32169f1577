// SPDX-License-Identifier: MIT
// How a kernel's texture and surface instructions reach the objects that the runtime keeps.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace memlane::emulator {

enum class Geometry : std::uint8_t { Line, Plane, Volume, LayeredLine, LayeredPlane, Cube, LayeredCube };

/// One thread's `tex` or `tld4`.
struct TextureFetch {
  std::uint64_t object = 0;
  Geometry geometry = Geometry::Line;
  bool integerCoordinates = false;  ///< tex1Dfetch: `index` is given in place of `position`
  std::array<float, 3> position{};
  std::array<std::int32_t, 3> index{};
  std::uint32_t layer = 0;
  float level = 0;
  std::optional<std::uint8_t> gather;  ///< tld4: the component to take from each of the four texels
};

/// One thread's `suld.b` or `sust.b`.
struct SurfaceAccess {
  enum class Boundary : std::uint8_t { Trap, Clamp, Zero };
  std::uint64_t object = 0;
  Geometry geometry = Geometry::Line;
  std::array<std::int32_t, 3> index{};  ///< x counts bytes
  std::uint32_t layer = 0;
  Boundary boundary = Boundary::Trap;
};

/// Called from several threads at once. Nothing, or false, ends the kernel with an illegal address.
class Textures {
 public:
  virtual ~Textures() = default;
  /// The bits of four floats or four 32-bit integers, as the object's format and read mode have it.
  [[nodiscard]] virtual std::optional<std::array<std::uint32_t, 4>> fetch(const TextureFetch& fetch) const = 0;
  [[nodiscard]] virtual bool load(const SurfaceAccess& access, std::span<std::uint8_t> bytes) const = 0;
  [[nodiscard]] virtual bool store(const SurfaceAccess& access, std::span<const std::uint8_t> bytes) const = 0;
  /// `txq` and `suq`. `property` is as the PTX spells it: "width", "height", "depth"...
  [[nodiscard]] virtual std::optional<std::uint32_t> query(std::uint64_t object, std::string_view property) const = 0;
};

}  // namespace memlane::emulator
