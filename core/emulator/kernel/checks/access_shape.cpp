// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/checks/access_shape.h"

#include "core/ptx/access_rules.h"

namespace memlane::emulator::kernel {
namespace {

using Word = std::uint64_t;

constexpr const Lanes<Word>& kBits = kLaneBits<Word>;

/// Masks, unlike conditions, leave the compiler no way to keep a loop scalar.
constexpr Word maskIf(bool condition) { return 0 - Word{condition}; }

bool matches(const Word* values, const Lanes<Word>& offsets, LaneMask lanes) {
  const Word first = values[firstLane(lanes)];
  Word difference = 0;
  if (lanes == kAllLanes) {
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < kWarpSize; ++lane) difference |= (values[lane] - first) ^ offsets[lane];
  } else {
#pragma GCC unroll 8
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
      difference |= ((values[lane] - first) ^ offsets[lane]) & maskIf((kBits[lane] & lanes) != 0);
    }
  }
  return difference == 0;
}

LaneMask within(const Word* values, Word bias, Word limit, Word phase, Word alignment) {
  Word lanes = 0;
#pragma GCC unroll 4
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    lanes |= kBits[lane] & maskIf(values[lane] + bias <= limit) &
             maskIf(!ptx::isMisaligned(values[lane] + phase, alignment));
  }
  return lanes;
}

/// Fills in all but the runs, and returns the lanes whose bytes follow those of the lane before.
LaneMask compareLanes(AccessShape& shape, const Word* addresses, Word size, Word laneStride) {
  const Word lanes = shape.lanes;
  const Word first = addresses[firstLane(lanes)] + firstLane(lanes) * laneStride;
  std::array<std::int64_t, kWarpSize + 1> offsets;  // each lane's comes after the one that it is compared with
  offsets[0] = -size;
  std::int64_t lowest = 0;
  std::int64_t highest = 0;
#pragma GCC unroll 4
  for (Word lane = 0; lane < kWarpSize; ++lane) {
    const std::int64_t offset = (addresses[lane] + lane * laneStride - first) & maskIf((kBits[lane] & lanes) != 0);
    offsets[lane + 1] = offset;
    lowest = offset < lowest ? offset : lowest;
    highest = offset > highest ? offset : highest;
  }
  std::memcpy(&shape.offsets, &offsets[1], sizeof shape.offsets);
  Word follows = 0;
  Word repeats = 0;

#pragma GCC unroll 4
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    const std::int64_t step = offsets[lane + 1] - offsets[lane];
    follows |= kBits[lane] & maskIf(static_cast<Word>(step) == size);
    repeats |= kBits[lane] & maskIf(step == 0);
  }

  shape.repeats = repeats;

  shape.extent = {static_cast<Word>(lowest), highest - lowest + size};
  return follows;
}

}  // namespace

void AccessShape::measure(const Word* addresses, LaneMask chosen, Word size, Word laneStride) {
  constexpr LaneMask kStartsOfHalves = 0x0001'0001;
  static const auto compare = vectorised<compareLanes>();
  lanes = chosen;
  const LaneMask follows = compare(*this, addresses, size, laneStride);
  halves = Halves::Irregular;
  if ((follows | kStartsOfHalves) == kAllLanes) halves = Halves::Contiguous;
  if ((repeats | kStartsOfHalves) == kAllLanes) halves = Halves::Uniform;

  const LaneMask continuing = (follows | repeats) & lanes & lanes << 1U;
  ascending = (repeats & continuing) == 0;
  unsigned count = 0;
  for (LaneMask starts = lanes & ~continuing, ends = lanes & ~(continuing >> 1U); starts != 0;
       starts &= starts - 1, ends &= ends - 1) {
    const Word start = offsets[firstLane(starts)];
    if (count > 0) ascending &= static_cast<std::int64_t>(start - runs[count - 1].address - runs[count - 1].size) >= 0;
    runs[count++] = {start, offsets[firstLane(ends)] + size - start};
  }
  runCount = count == 2 && runs[0] == runs[1] ? 1 : count;
}

ShapeTests shapeTests() { return {vectorised<matches>(), vectorised<within>()}; }

}  // namespace memlane::emulator::kernel
