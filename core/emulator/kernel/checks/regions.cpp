// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/checks/regions.h"

#include "core/emulator/kernel/code/linker.h"
#include "core/emulator/kernel/run/device_heap.h"

namespace memlane::emulator::kernel {
namespace {

using trace::MemoryKind;

Region regionOf(const Block& block) {
  const bool padded = block.rows.pitch > block.rows.width;
  // A symbol with no name is the emulator's own, and no concern of the trace.
  const bool internal = block.kind == MemoryKind::Symbol && block.name.empty();
  return {.bounds = {block.range.address, block.range.size, block.rows.width, padded ? block.rows.pitch : 0},
          .storage = internal ? Region::Storage::Plain : Region::Storage::Block,
          .kind = block.kind,
          .name = block.name,
          .bytes = block.bytes,
          .block = &block};
}

/// Appends the stretches of `set`. Past `limit` of them, the last is made to reach over the rest, and false is
/// returned.
bool appendRanges(const ByteSet& set, layout::Range block, std::size_t limit, std::vector<layout::Range>& ranges) {
  std::size_t count = 0;
  for (std::uint64_t first = set.nextPresent(0, block.size); first < block.size; ++count) {
    if (count == limit) {
      ranges.back().size = block.address + set.end() - ranges.back().address;
      return false;
    }
    const std::uint64_t last = set.nextAbsent(first, block.size);
    ranges.push_back({block.address + first, last - first});
    first = set.nextPresent(last, block.size);
  }
  return true;
}

}  // namespace

Regions::Regions(const AddressSpace& memory, DeviceHeap* heap, const Launch& launch)
    : memory_(memory), heap_(heap), arguments_(launch.arguments.begin(), launch.arguments.end()) {
  const auto addShared = [this](Address address, std::uint64_t size, std::string_view name) {
    windows_[address] = {.bounds = {address, size},
                         .storage = Region::Storage::Shared,
                         .kind = MemoryKind::Shared,
                         .name = name,
                         .offset = sharedBytes_};
    sharedBytes_ += alignUp(size, 16);
  };
  addShared(kReservedShared.address, kReservedShared.size, {});
  std::string_view dynamicName;
  for (const Symbol* variable : launch.kernel->sharedVariables) {
    if (variable->address == kDynamicShared) {
      dynamicName = variable->declaration->name;
    } else {
      addShared(variable->address, variable->declaration->size, variable->declaration->name);
    }
  }
  addShared(kDynamicShared, launch.dynamicSharedBytes, dynamicName);
  windows_[kParameterWindow.address] = {
      .bounds = {kParameterWindow.address, arguments_.size()}, .kind = MemoryKind::Local, .bytes = arguments_.data()};
}

std::optional<Region> Regions::findAtOrBefore(Address address) const {
  const Block* block = memory_.findAtOrBefore(address);
  if (heap_ != nullptr && block == &heap_->block() && block->range.contains(address)) {
    const std::optional<DeviceHeap::Allocation> found = heap_->findAtOrBefore(address);
    if (!found) return std::nullopt;
    const layout::Range range = found->range;
    return Region{.bounds = {range.address, range.size},
                  .freed = found->freed,
                  .lasting = false,
                  .bytes = block->at(range.address)};
  }
  const bool inWindow = kSharedWindow.contains(address) || kParameterWindow.contains(address);
  if (block != nullptr && (!inWindow || block->range.contains(address))) return regionOf(*block);
  const auto after = windows_.upper_bound(address);
  return inWindow && after != windows_.begin() ? std::optional(std::prev(after)->second) : std::nullopt;
}

std::optional<Region> Regions::find(Address address) const {
  const std::optional<Region> region = findAtOrBefore(address);
  if (region && region->holds(address)) return region;
  const std::optional<FreedBlock> freed = memory_.findFreed(address);
  if (!freed) return std::nullopt;
  return Region{
      .bounds = {freed->range.address, freed->range.size}, .kind = freed->kind, .freed = true, .lasting = false};
}

std::optional<Region> Regions::findNear(Address address) const {
  const std::optional<Region> region = findAtOrBefore(address);
  if (!region || region->freed) return std::nullopt;
  const std::uint64_t tail = region->storage == Region::Storage::Shared ? kSharedGap : AddressSpace::kAlignment;
  return address - region->bounds.begin < region->bounds.size + tail ? region : std::nullopt;
}

Footprint& Regions::footprint(const Block& block) {
  const std::scoped_lock lock(mutex_);
  return footprints_.try_emplace(block.range.address, block.range.size).first->second;
}

void Regions::settle(std::span<const layout::Range> alsoWritten) const {
  for (const layout::Range range : alsoWritten) {
    const Block& block = *memory_.find(range.address);
    block.written.mark(range.address - block.range.address, range.size);
  }
  for (const auto& [address, footprint] : footprints_) memory_.find(address)->written.refresh();
}

bool Regions::wasWhollyAccessed(const Block& block, trace::Access access) const {
  const Footprint& footprint = footprints_.at(block.range.address);
  const ByteSet& accessed = access == trace::Access::Read ? footprint.read : footprint.written;
  return accessed.nextAbsent(0, block.range.size) == block.range.size;
}

trace::KernelEffects Regions::effects() const {
  constexpr std::size_t kMostRanges = 16384;
  const std::size_t limit = std::max<std::size_t>(1, kMostRanges / std::max<std::size_t>(1, footprints_.size()));
  trace::KernelEffects effects;
  for (const auto& [address, footprint] : footprints_) {
    const layout::Range block = memory_.find(address)->range;
    effects.exact &= appendRanges(footprint.read, block, limit, effects.read);
    effects.exact &= appendRanges(footprint.written, block, limit, effects.written);
  }
  return effects;
}

}  // namespace memlane::emulator::kernel
