// SPDX-License-Identifier: MIT
#pragma once

#include "core/emulator/kernel/checks/region.h"
#include "core/emulator/kernel/code/routine.h"

namespace memlane::emulator::kernel {

/// What is known of an access before it runs.
struct AccessSite {
  enum class Origin : std::uint8_t {
    Unknown,
    Value,     ///< a pointer in `origin`, which may point anywhere
    Variable,  ///< the address of a variable, in `origin`
    Frame,     ///< the local variable `variable`
    Direct,    ///< there is no address to check: `variable` is the very bytes
  };

  Slot address;
  std::uint64_t offset = 0;  ///< added to the address
  std::uint32_t size = 0;
  trace::Access access = trace::Access::Read;
  Origin originKind = Origin::Unknown;
  Slot origin;
  std::uint64_t root = 0;  ///< the same for sites whose origin is the same register
  FrameExtent variable;
  std::string_view variableName;
  const Place* place = nullptr;
};

/// The lanes of an access that go to the same region.
struct AccessPart {
  Lanes<std::uint64_t> offsets;  ///< from `bytes`. Other lanes repeat the first one's, so that all can be read.
  const Region* region;
  std::uint8_t* bytes;
  LaneMask lanes;
  LaneMask breaks;   ///< lanes whose bytes neither follow nor repeat those of the lane before
  LaneMask repeats;  ///< lanes with the same offset as the one before
  bool stray;        ///< it has been reported, and what it reads is not worth another report

  [[nodiscard]] bool isContiguous() const { return (breaks | repeats) == 0; }

  /// Calls `visit(offset, count)` for each stretch of adjacent bytes, given the size of the access.
  template <class Visit>
  void forEachRun(std::uint32_t size, Visit visit) const {
    unsigned first = 0;
    forEachLane(breaks, [&](unsigned next) {
      visit(offsets[first], offsets[next - 1] + size - offsets[first]);
      first = next;
    });
    visit(offsets[first], offsets[kWarpSize - 1] + size - offsets[first]);
  }
};

}  // namespace memlane::emulator::kernel
