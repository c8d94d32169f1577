// SPDX-License-Identifier: MIT
#include "core/emulator/memory/address_space.h"

#include <sys/resource.h>

#include <cstring>
#include <stdexcept>

#include "core/emulator/memory/arena.h"

namespace memlane::emulator {
namespace {

using trace::MemoryKind;

constexpr std::uint64_t kMebibyte = 1U << 20U;

/// The arenas take four times their size, and the program needs room too.
std::uint64_t largestArena() {
  constexpr std::uint64_t kUnlimited = std::uint64_t{1} << 42U;
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  return std::min<std::uint64_t>(kUnlimited, limit.rlim_cur / 8 / kMebibyte * kMebibyte);
}

std::uint8_t* hostBytes(Address address) { return reinterpret_cast<std::uint8_t*>(address); }

template <class Map>
auto atOrBefore(Map& map, Address address) {
  const auto after = map.upper_bound(address);
  return after == map.begin() ? map.end() : std::prev(after);
}

}  // namespace

AddressSpace::AddressSpace(std::uint64_t capacity) : capacity_(capacity) {
  // Pinned memory and symbols do not count against a small capacity, and holes need room beyond it.
  constexpr std::uint64_t kLeastWanted = 32768 * kMebibyte;
  for (std::uint64_t size = std::min(std::max(capacity, kLeastWanted), largestArena()); size >= kMebibyte; size /= 2) {
    device_ = Arena::create(size, Arena::Visibility::DeviceOnly);
    symbols_ = Arena::create(size / 2, Arena::Visibility::DeviceOnly);
    hostVisible_ = Arena::create(size, Arena::Visibility::HostToo);
    if (device_ && symbols_ && hostVisible_) {
      capacity_ = std::min(capacity, size);
      return;
    }
    device_ = nullptr;
    symbols_ = nullptr;
    hostVisible_ = nullptr;
  }
  throw std::runtime_error("There is not enough address space for the emulated device; raise `ulimit -v`.");
}

AddressSpace::~AddressSpace() = default;

Arena& AddressSpace::arenaFor(MemoryKind kind) const {
  if (isDeviceAllocation(kind)) return *device_;
  return kind == MemoryKind::Symbol || kind == MemoryKind::Constant ? *symbols_ : *hostVisible_;
}

const Block* AddressSpace::allocate(MemoryKind kind, std::uint64_t size, Rows rows, std::string name) {
  const std::uint64_t footprint = pitchFor(size);
  if (footprint < size || (isDeviceAllocation(kind) && footprint > capacity_ - used_)) return nullptr;
  Arena& arena = arenaFor(kind);
  const std::optional<Address> address = arena.allocate(footprint);
  if (!address) return nullptr;
  // A GPU hides the holes between blocks by mapping pages. A device of one page cannot, and so shows fragmentation.
  if (isDeviceAllocation(kind) && capacity_ <= Arena::kPageSize && *address + footprint > arena.start() + capacity_) {
    arena.release({*address, footprint});
    return nullptr;
  }
  if (isDeviceAllocation(kind)) used_ += footprint;
  auto block = std::make_unique<Block>(layout::Range{*address, size}, kind, arena.bytesAt(*address));
  block->rows = rows;
  block->name = std::move(name);
  return add(std::move(block));
}

const Block* AddressSpace::registerHost(layout::Range range) {
  const Block* last = findAtOrBefore(range.end() - 1);
  if (last != nullptr && last->range.overlaps(range)) return nullptr;
  return add(std::make_unique<Block>(range, MemoryKind::Registered, hostBytes(range.address)));
}

const Block* AddressSpace::add(std::unique_ptr<Block> block) {
  const layout::Range range = block->range;
  for (auto old = atOrBefore(freed_, range.end() - 1); old != freed_.end() && old->second.range.overlaps(range);
       old = atOrBefore(freed_, range.end() - 1)) {
    freed_.erase(old);
  }
  return blocks_.emplace(range.address, std::move(block)).first->second.get();
}

void AddressSpace::release(const Block& block) {
  const layout::Range range = block.range;
  if (block.kind != MemoryKind::Registered) {
    arenaFor(block.kind).release({range.address, pitchFor(range.size)});
    freed_[range.address] = {range, block.kind};
  }
  if (isDeviceAllocation(block.kind)) used_ -= pitchFor(range.size);
  blocks_.erase(range.address);
}

const Block* AddressSpace::findAtOrBefore(Address address) const {
  const auto found = atOrBefore(blocks_, address);
  return found == blocks_.end() ? nullptr : found->second.get();
}

const Block* AddressSpace::find(Address address) const {
  const Block* block = findAtOrBefore(address);
  return block != nullptr && block->range.contains(address) ? block : nullptr;
}

std::optional<FreedBlock> AddressSpace::findFreed(Address address) const {
  const auto found = atOrBefore(freed_, address);
  if (found == freed_.end() || !found->second.range.contains(address)) return std::nullopt;
  return found->second;
}

std::vector<const Block*> AddressSpace::blocks() const {
  std::vector<const Block*> all;
  all.reserve(blocks_.size());
  for (const auto& [address, block] : blocks_) all.push_back(block.get());
  return all;
}

bool AddressSpace::isDeviceAddress(Address address) const {
  return device_->contains(address) || symbols_->contains(address);
}

std::uint8_t* AddressSpace::landing(Address address) const {
  const layout::Range page{address / Arena::kPageSize * Arena::kPageSize, Arena::kPageSize};
  const Block* block = findAtOrBefore(page.end() - 1);
  if (block == nullptr || !block->range.overlaps(page)) return nullptr;
  const Arena& arena = arenaFor(block->kind);
  return arena.contains(address) ? arena.bytesAt(address) : nullptr;
}

std::uint8_t* AddressSpace::bytesAt(Address address) const {
  const Block* block = find(address);
  return block != nullptr ? block->at(address) : hostBytes(address);
}

void AddressSpace::markWritten(layout::Range range) const {
  if (const Block* block = find(range.address)) {
    block->written.mark(range.address - block->range.address, range.size);
    if (range.end() == block->range.end()) block->written.refresh();
  }
}

void AddressSpace::read(Address source, std::span<std::uint8_t> bytes) const {
  std::copy_n(bytesAt(source), bytes.size(), bytes.begin());
}

void AddressSpace::write(Address destination, std::span<const std::uint8_t> bytes) const {
  std::ranges::copy(bytes, bytesAt(destination));
  markWritten({destination, bytes.size()});
}

void AddressSpace::fill(layout::Range destination, std::uint8_t value) const {
  std::fill_n(bytesAt(destination.address), destination.size, value);
  markWritten(destination);
}

void AddressSpace::copy(Address destination, Address source, std::uint64_t size) const {
  if (size == 0) return;
  std::memmove(bytesAt(destination), bytesAt(source), size);
  const Block* target = find(destination);
  if (target == nullptr) return;
  const std::vector<layout::Range> gaps = unwritten({source, size});
  markWritten({destination, size});
  for (const layout::Range gap : gaps) {
    target->written.unmark(gap.address - source + destination - target->range.address, gap.size);
  }
}

std::vector<layout::Range> AddressSpace::unwritten(layout::Range range) const {
  std::vector<layout::Range> found;
  auto entry = atOrBefore(blocks_, range.address);
  if (entry == blocks_.end()) entry = blocks_.begin();
  for (; entry != blocks_.end() && entry->first < range.end(); ++entry) {
    const Block& block = *entry->second;
    const layout::Range part = block.range.intersection(range);
    for (const layout::Range gap : block.written.gaps(part.address - block.range.address, part.size)) {
      found.push_back({block.range.address + gap.address, gap.size});
    }
  }
  return found;
}

}  // namespace memlane::emulator
