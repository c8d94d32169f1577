// SPDX-License-Identifier: MIT
#include "core/record/mapping.h"

#include <sys/mman.h>

#include "core/record/address.h"

namespace memlane::record {

std::span<std::uint8_t> mapGuarded(std::size_t size, int file, off_t offset) {
  constexpr int kPrivate = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
  void* whole = mmap(nullptr, size + (2 * kPage), PROT_NONE, kPrivate, -1, 0);
  if (whole == MAP_FAILED) return {};
  const std::span memory(static_cast<std::uint8_t*>(whole) + kPage, size);
  const int flags = MAP_FIXED | (file < 0 ? kPrivate : MAP_SHARED);
  if (mmap(memory.data(), size, PROT_READ | PROT_WRITE, flags, file, offset) == MAP_FAILED) {
    unmapGuarded(memory);
    return {};
  }
  madvise(memory.data(), size, MADV_DONTDUMP);
  return memory;
}

void unmapGuarded(std::span<std::uint8_t> memory) { munmap(memory.data() - kPage, memory.size() + (2 * kPage)); }

}  // namespace memlane::record
