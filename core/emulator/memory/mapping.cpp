// SPDX-License-Identifier: MIT
#include "core/emulator/memory/mapping.h"

#include <sys/mman.h>

#include <cstring>

namespace memlane::emulator {
namespace {

constexpr std::uint64_t kPage = 64U << 10U;  // the largest that Linux uses

}  // namespace

std::optional<Mapping> Mapping::create(std::uint64_t size, Use use) {
  const int protection = use == Use::Reserve ? PROT_NONE : PROT_READ | PROT_WRITE;
  void* data = mmap(nullptr, size, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (data == MAP_FAILED) return std::nullopt;
  // A core dump would otherwise walk through the whole capacity.
  madvise(data, size, MADV_DONTDUMP);
  return Mapping(static_cast<std::uint8_t*>(data), size);
}

Mapping& Mapping::operator=(Mapping&& other) noexcept {
  std::swap(data_, other.data_);
  std::swap(size_, other.size_);
  return *this;
}

Mapping::~Mapping() {
  if (data_ != nullptr) munmap(data_, size_);
}

void Mapping::expectDenseUse(std::uint64_t offset, std::uint64_t size) {
  madvise(data_ + offset / kPage * kPage, size, MADV_HUGEPAGE);
}

void Mapping::zero(std::uint64_t offset, std::uint64_t size) {
  const std::uint64_t first = (offset + kPage - 1) / kPage * kPage;
  const std::uint64_t last = (offset + size) / kPage * kPage;
  if (size < 4 * kPage || madvise(data_ + first, last - first, MADV_DONTNEED) != 0) {
    std::memset(data_ + offset, 0, size);
    return;
  }
  std::memset(data_ + offset, 0, first - offset);
  std::memset(data_ + last, 0, offset + size - last);
}

}  // namespace memlane::emulator
