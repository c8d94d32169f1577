// SPDX-License-Identifier: MIT
// What is noted about an access once it is known where it goes: footprints, written bytes, races and taints.
#pragma once

#include "core/emulator/kernel/checks/access.h"
#include "core/emulator/kernel/checks/shared_memory.h"

namespace memlane::emulator::kernel {

/// One of the values that a lane of a vector access moves.
struct Element {
  std::uint32_t offset = 0;
  std::uint32_t size = 0;
};

/// Returns true if some of what is read may be tainted. `ordered` accesses, such as volatile ones, never race.
bool noteRead(Warp& warp, const AccessSite& site, const AccessPart& part, bool ordered);
/// The taint of what one lane is about to read.
Taint taintAt(Warp& warp, const AccessSite& site, const AccessPart& part, unsigned lane, Element element);

/// Races are noted apart, as they depend on the values.
void noteWrite(Warp& warp, const AccessPart& part);
/// Whether carryTaint() has anything to do. Call that after noteWrite(), for every lane and element.
bool mayCarryTaints(Warp& warp, const AccessPart& part);
void carryTaint(Warp& warp, const AccessPart& part, unsigned lane, Element element, Taint taint);

/// An atomic that uses the value that it finds.
void noteUpdate(Warp& warp, const AccessSite& site, const AccessPart& part);

}  // namespace memlane::emulator::kernel
