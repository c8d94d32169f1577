// SPDX-License-Identifier: MIT
#include "core/emulator/libraries/operands.h"

#include "core/emulator/runtime/call.h"

namespace memlane::emulator {
namespace {

/// Calls `visit(part, offset)` for what may be touched of each row; `offset` counts in the packed bytes.
template <class Visit>
void forEachRow(const layout::Region& region, bool onDevice, Visit visit) {
  const Block* block = context().memory.find(region.address);
  if (block == nullptr && onDevice) return;
  if (block != nullptr && !onDevice && trace::isDevice(block->kind)) {
    [[maybe_unused]] const char byte =
        *pointerTo<volatile char*>(region.address);  // the library's host code follows the pointer
  }
  for (std::uint64_t row = 0; row < region.rowCount(); ++row) {
    const layout::Range part = region.row(row).intersection(block != nullptr ? block->range : kAllMemory);
    if (part.size > 0) visit(part, row * region.width);
  }
}

}  // namespace

void gather(const layout::Region& region, bool onDevice, std::span<std::uint8_t> bytes) {
  forEachRow(region, onDevice, [bytes](layout::Range part, std::uint64_t offset) {
    context().memory.read(part.address, bytes.subspan(offset, part.size));
  });
}

void scatter(const layout::Region& region, bool onDevice, std::span<const std::uint8_t> bytes) {
  forEachRow(region, onDevice, [bytes](layout::Range part, std::uint64_t offset) {
    context().memory.write(part.address, bytes.subspan(offset, part.size));
  });
}

}  // namespace memlane::emulator
