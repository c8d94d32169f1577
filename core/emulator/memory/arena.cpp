// SPDX-License-Identifier: MIT
#include "core/emulator/memory/arena.h"

namespace memlane::emulator {
namespace {

// Room to start on a page boundary, and to keep a page on each side in which stray accesses hurt nobody.
constexpr std::uint64_t kMargins = 3 * Arena::kPageSize;

layout::Range withoutMargins(layout::Range range) {
  return {(range.address / Arena::kPageSize + 2) * Arena::kPageSize, range.size - kMargins};
}

}  // namespace

std::unique_ptr<Arena> Arena::create(std::uint64_t size, Visibility visibility) {
  std::optional<Mapping> backing = Mapping::create(size + kMargins, Mapping::Use::ReadWrite);
  if (!backing) return nullptr;
  std::optional<Mapping> reservation;
  if (visibility == Visibility::DeviceOnly) {
    reservation = Mapping::create(size + kMargins, Mapping::Use::Reserve);
    if (!reservation) return nullptr;
  }
  return std::make_unique<Arena>(std::move(*backing), std::move(reservation));
}

Arena::Arena(Mapping backing, std::optional<Mapping> reservation)
    : backing_(std::move(backing)),
      reservation_(std::move(reservation)),
      addresses_(reservation_ ? reservation_->range() : backing_.range()),
      free_(withoutMargins(addresses_)) {}

Address Arena::start() const { return withoutMargins(addresses_).address; }

std::optional<Address> Arena::allocate(std::uint64_t size) {
  const std::optional<Address> address = free_.take(size);
  if (!address) return std::nullopt;
  backing_.zero(offsetOf(*address), size);
  // A larger block may be more than this machine has, and be used only here and there.
  constexpr std::uint64_t kLargestDense = 512U << 20U;
  if (size >= kPageSize && size <= kLargestDense) backing_.expectDenseUse(offsetOf(*address), size);
  return address;
}

void Arena::release(layout::Range range) {
  // A small block keeps its bytes, as on a GPU, where a use after free therefore often seems to work.
  if (range.size >= kPageSize) backing_.zero(offsetOf(range.address), range.size);
  free_.give(range);
}

}  // namespace memlane::emulator
