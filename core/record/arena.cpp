// SPDX-License-Identifier: MIT
#include "core/record/arena.h"

#include <sched.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <cstring>

#include "core/record/mapping.h"

namespace memlane::record {
namespace {

constexpr std::uint64_t kLargestArena = std::uint64_t{1} << 39;
constexpr std::uint64_t kSmallestSlot = 64;
/// Slots of this size and more go back to the system when they are released, and so are zero when taken.
constexpr std::uint64_t kLargeSlot = kMiB;

/// Lies just before each block.
struct Header {
  Address slot;
  std::uint64_t sizeClass;
};

Header& headerOf(const void* block) { return *pointerTo<Header>(addressOf(block) - sizeof(Header)); }

/// Four classes to each doubling: 64, 80, 96, 112, 128, 160...
constexpr std::uint64_t slotSize(std::size_t sizeClass) { return (4 + (sizeClass % 4)) << (4 + (sizeClass / 4)); }

constexpr std::size_t classFor(std::uint64_t size) {
  if (size <= kSmallestSlot) return 0;
  const std::uint64_t shift = std::bit_width(size - 1) - 3;
  return (4 * (shift - 4)) + ((size - 1) >> shift) - 3;
}

static_assert(slotSize(classFor(65)) == 80 && slotSize(classFor(128)) == 128 && slotSize(classFor(129)) == 160);

class SpinLock {
 public:
  explicit SpinLock(std::atomic_flag& flag) : flag_(flag) {
    while (flag_.test_and_set(std::memory_order_acquire)) sched_yield();
  }
  SpinLock(const SpinLock&) = delete;
  SpinLock& operator=(const SpinLock&) = delete;
  ~SpinLock() { flag_.clear(std::memory_order_release); }

 private:
  std::atomic_flag& flag_;
};

std::span<std::uint8_t> reserve() {
  rlimit limit{};
  getrlimit(RLIMIT_AS, &limit);
  for (std::uint64_t size = std::min(kLargestArena, std::bit_floor(limit.rlim_cur / 4)); size >= kMiB; size /= 2) {
    if (const auto memory = mapGuarded(size); !memory.empty()) return memory;
  }
  return {};
}

}  // namespace

void* Arena::allocate(std::size_t size, std::size_t alignment) {
  if (size > kLargestArena || alignment > kLargestArena) return nullptr;
  alignment = std::max(alignment, sizeof(Header));
  const std::size_t sizeClass = classFor(size + alignment);
  const Address slot = takeSlot(sizeClass);
  if (slot == 0) return nullptr;
  void* block = pointerTo((slot + sizeof(Header) + alignment - 1) & ~(alignment - 1));
  headerOf(block) = {slot, sizeClass};
  return block;
}

void* Arena::allocateZeroed(std::size_t size) {
  void* block = allocate(size);
  if (block != nullptr && size < kLargeSlot) std::memset(block, 0, size);
  return block;
}

void* Arena::resize(void* block, std::size_t size) {
  const std::size_t usable = usableSize(block);
  if (size <= usable && size >= usable / 4) return block;
  void* moved = allocate(size);
  if (moved == nullptr) return nullptr;
  std::memcpy(moved, block, std::min(size, usable));
  release(block);
  return moved;
}

void Arena::release(void* block) {
  const auto [slot, sizeClass] = headerOf(block);
  if (slotSize(sizeClass) >= kLargeSlot) madvise(pointerTo(slot), slotSize(sizeClass), MADV_DONTNEED);
  FreeList& list = freeLists_[sizeClass];
  const SpinLock lock(list.busy);
  *pointerTo<Address>(slot) = list.first;
  std::atomic_signal_fence(std::memory_order_release);  // a fork may copy the list at any moment
  list.first = slot;
}

std::size_t Arena::usableSize(const void* block) {
  const Header& header = headerOf(block);
  return header.slot + slotSize(header.sizeClass) - addressOf(block);
}

void Arena::forgetLocks() {
  for (FreeList& list : freeLists_) list.busy.clear();
  growing_.clear();
}

Address Arena::takeSlot(std::size_t sizeClass) {
  FreeList& list = freeLists_[sizeClass];
  const SpinLock lock(list.busy);
  const Address slot = list.first;
  if (slot == 0) return takeFresh(slotSize(sizeClass));
  list.first = *pointerTo<Address>(slot);
  return slot;
}

Address Arena::takeFresh(std::uint64_t size) {
  const SpinLock lock(growing_);
  if (size_ == 0) {
    const auto memory = reserve();
    start_ = addressOf(memory.data());
    size_ = memory.size();
  }
  const std::uint64_t offset = size >= kLargeSlot ? roundUp(used_, kPage) : used_;
  if (offset + size > size_) return 0;
  used_ = offset + size;
  return start_ + offset;
}

}  // namespace memlane::record
