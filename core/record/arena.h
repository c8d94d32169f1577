// SPDX-License-Identifier: MIT
#pragma once

#include <array>
#include <atomic>

#include "core/record/address.h"

namespace memlane::record {

/// An allocator on a mapping of its own, so that it still works once the program has wrecked its heap. Any thread may
/// use it, even before constructors have run.
class Arena {
 public:
  /// Null when out of memory. `alignment` is a power of two.
  void* allocate(std::size_t size, std::size_t alignment = alignof(std::max_align_t));
  void* allocateZeroed(std::size_t size);
  void* resize(void* block, std::size_t size);
  void release(void* block);
  static std::size_t usableSize(const void* block);

  [[nodiscard]] bool owns(const void* block) const {
    const std::uint64_t size = size_.load(std::memory_order_acquire);
    return size != 0 && addressOf(block) - start_ < size;
  }

  /// In the child of a fork, where the threads that held locks are gone.
  void forgetLocks();

 private:
  struct FreeList {
    alignas(64) std::atomic_flag busy;
    Address first = 0;
  };
  static constexpr std::size_t kSizeClasses = 160;

  Address takeSlot(std::size_t sizeClass);
  Address takeFresh(std::uint64_t size);

  std::array<FreeList, kSizeClasses> freeLists_{};
  std::atomic_flag growing_;
  Address start_ = 0;
  std::atomic<std::uint64_t> size_ = 0;
  std::uint64_t used_ = 0;
};

}  // namespace memlane::record
