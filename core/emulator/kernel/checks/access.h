// SPDX-License-Identifier: MIT
#pragma once

#include "core/emulator/kernel/checks/access_shape.h"
#include "core/emulator/kernel/checks/region.h"
#include "core/emulator/kernel/code/routine.h"

namespace memlane::emulator::kernel {

/// What is known of an access before it runs.
struct AccessSite {
  enum class Origin : std::uint8_t {
    Unknown,
    Value,     ///< a pointer in `origin`, which may point anywhere
    Argument,  ///< likewise, but the same in all threads
    Variable,  ///< the address of a variable, in `origin`
    Frame,     ///< the local variable `variable`
    Direct,    ///< there is no address to check: `variable` is the very bytes
  };

  std::uint32_t number = 0;  ///< differs from those of the sites near it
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

  [[nodiscard]] bool originIsPointer() const { return originKind == Origin::Value || originKind == Origin::Argument; }
};

/// The lanes of an access that go to the same region.
struct AccessPart {
  const AccessShape* shape = nullptr;
  const Region* region = nullptr;
  std::uint8_t* bytes = nullptr;  ///< the region's
  std::uint64_t start = 0;        ///< the offset of the first lane's access
  LaneMask lanes = 0;
  bool stray = false;  ///< it has been reported, and what it reads is not worth another report

  [[nodiscard]] std::uint64_t offset(unsigned lane) const { return start + shape->offsets[lane]; }

  /// Whether the lanes go to many places within a short stretch, and `test(offset, count)` holds for that as a whole.
  template <class Test>
  [[nodiscard]] bool holdsThroughout(Test test) const {
    constexpr std::uint64_t kBytesWorthARun = 256;
    return shape->runCount > 2 && shape->extent.size < shape->runCount * kBytesWorthARun &&
           test(start + shape->extent.address, shape->extent.size);
  }

  /// Calls `visit(offset, count)` for each stretch of adjacent bytes.
  template <class Visit>
  [[gnu::always_inline]] void forEachRun(Visit visit) const {
    for (unsigned i = 0; i < shape->runCount; ++i) visit(start + shape->runs[i].address, shape->runs[i].size);
  }
};

}  // namespace memlane::emulator::kernel
