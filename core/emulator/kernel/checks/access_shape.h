// SPDX-License-Identifier: MIT
#pragma once

#include "core/emulator/kernel/code/lanes.h"
#include "core/layout/region.h"

namespace memlane::emulator::kernel {

/// Where the lanes of an access lie, relative to the first of them. An instruction mostly has the same shape each time
/// that it runs, and one test of the shape's extent then stands for a test of each lane.
struct AccessShape {
  /// How the lanes lie within each half of the warp, which is a row of the common 16 by 16 block.
  enum class Halves : std::uint8_t { Irregular, Contiguous, Uniform };

  Lanes<std::uint64_t> offsets;  ///< 0 for lanes that take no part, so that all lanes can be read
  LaneMask lanes = 0;
  LaneMask repeats = 0;  ///< lanes with the same offset as the one before
  Halves halves = Halves::Irregular;
  bool ascending = false;  ///< so no two lanes meet
  layout::Range extent;    ///< it may start "below" 0
  unsigned runCount = 0;
  std::array<layout::Range, kWarpSize> runs;

  /// From the addresses of `chosen`, each of `size` bytes, plus a distance between the lanes' own copies of the memory.
  void measure(const std::uint64_t* addresses, LaneMask chosen, std::uint64_t size, std::uint64_t laneStride);
};

/// The tests that are made on all lanes at once.
struct ShapeTests {
  /// Whether `lanes` have these offsets from the value of the first of them.
  bool (*matches)(const std::uint64_t* values, const Lanes<std::uint64_t>& offsets, LaneMask lanes);
  /// The lanes in which `value + bias` is at most `limit`, and `value + phase` a multiple of `alignment`.
  LaneMask (*within)(const std::uint64_t* values, std::uint64_t bias, std::uint64_t limit, std::uint64_t phase,
                     std::uint64_t alignment);
};

ShapeTests shapeTests();

}  // namespace memlane::emulator::kernel
