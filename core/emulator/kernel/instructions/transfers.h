// SPDX-License-Identifier: MIT
// Loads and stores, for the families that are built on them.
#pragma once

#include "core/emulator/kernel/checks/access.h"
#include "core/emulator/kernel/code/decoder.h"

namespace memlane::emulator::kernel {

/// For the address at `position`.
AccessSite describeAccess(Decoder& decoder, std::size_t position, std::uint32_t size, trace::Access access);
/// For the first `size` bytes of a frame variable.
AccessSite describeFrameAccess(Decoder& decoder, const ptx::Operand& variable, std::uint32_t size);

/// Whether threads mean to communicate through an access, as with `volatile`.
enum class Ordering : std::uint8_t { Plain, Ordered };

enum class StoreKind : std::uint8_t {
  Plain,
  Ordered,
  Update,  ///< as in `x += 1`, where lanes that store the same value have still lost each other's work
};

/// Moves a vector of `type`. Only lanes in which the predicate `guard` holds take part, if there is one.
void emitLoad(Decoder& decoder, const AccessSite& site, ptx::Type type, std::vector<Slot> results,
              Ordering ordering = Ordering::Plain, std::optional<Slot> guard = std::nullopt);
void emitStore(Decoder& decoder, const AccessSite& site, ptx::Type type, std::vector<Slot> values,
               StoreKind kind = StoreKind::Plain);

}  // namespace memlane::emulator::kernel
