// SPDX-License-Identifier: MIT
#include "core/record/allocator.h"

#include <dlfcn.h>
#include <malloc.h>
#include <unistd.h>

#include <cstdlib>

#include "core/record/heap_steps.h"

// glibc's own allocator.
extern "C" {
void* __libc_malloc(std::size_t size);
void* __libc_calloc(std::size_t count, std::size_t size);
void* __libc_realloc(void* block, std::size_t size);
void* __libc_memalign(std::size_t alignment, std::size_t size);
void __libc_free(void* block);
}

namespace memlane::record {

constinit Arena privateArena;

bool isInMainHeap(Address address) {
  return theSession != nullptr && between(theSession->executable.image.end(), addressOf(sbrk(0))).contains(address);
}

namespace {

bool isPrivate() { return thisThread.privateDepth > 0; }

void* orNoMemory(void* block) {
  if (block == nullptr) errno = ENOMEM;
  return block;
}

/// glibc keeps a chunk's size, with flags in its low bits, in the word before the block.
std::size_t usableSizeInLibc(const void* block) {
  constexpr std::size_t kFlags = 7;
  constexpr std::size_t kIsMapped = 2;
  const std::size_t word = *pointerTo<std::size_t>(addressOf(block) - kWord);
  return (word & ~kFlags) - ((word & kIsMapped) != 0 ? 2 * kWord : kWord);
}

void* noted(void* block, std::size_t size, HeapFunction function, const void* caller) {
  if (block != nullptr && recording() != nullptr) {
    noteAllocation({addressOf(block), size}, usableSizeInLibc(block), function, addressOf(caller));
  }
  return block;
}

void* allocateAligned(std::size_t alignment, std::size_t size, const void* caller) {
  if (isPrivate()) return orNoMemory(privateArena.allocate(size, std::bit_ceil(alignment)));
  return noted(__libc_memalign(alignment, size), size, HeapFunction::Aligned, caller);
}

void* reallocate(void* block, std::size_t size, const void* caller) {
  if (privateArena.owns(block)) return orNoMemory(privateArena.resize(block, size));
  if (block == nullptr && isPrivate()) return orNoMemory(privateArena.allocate(size));
  const Release release = beginRelease(addressOf(block), true);
  void* moved = __libc_realloc(block, size);
  endRelease(release, moved != nullptr || size == 0);
  return noted(moved, size, HeapFunction::Realloc, caller);
}

void release(void* block) {
  if (privateArena.owns(block)) {
    privateArena.release(block);
  } else if (block != nullptr) {
    const Release release = beginRelease(addressOf(block), false);
    __libc_free(block);
    endRelease(release, true);
  }
}

/// The operator that the program uses, which may be its own, rather than the recorder's hidden copy.
template <class Function>
Function* programsOperator(const char* symbol, Function* fallback) {
  const Entry entry;
  void* found = dlsym(RTLD_DEFAULT, symbol);
  return found != nullptr ? reinterpret_cast<Function*>(found) : fallback;
}

void* newArray(std::size_t size) {
  static auto* const kNew = programsOperator<void*(std::size_t)>("_Znwm", &::operator new);
  thisThread.inArrayOperator = !isPrivate();
  void* block = kNew(size);
  thisThread.inArrayOperator = false;
  return block;
}

void deleteArray(void* block) {
  static auto* const kDelete = programsOperator<void(void*)>("_ZdlPv", &::operator delete);
  thisThread.inArrayOperator = !isPrivate();
  kDelete(block);
  thisThread.inArrayOperator = false;
}

}  // namespace
}  // namespace memlane::record

using namespace memlane::record;

#pragma GCC visibility push(default)
extern "C" {

void* malloc(std::size_t size) noexcept {
  if (isPrivate()) return orNoMemory(privateArena.allocate(size));
  return noted(__libc_malloc(size), size, HeapFunction::Malloc, __builtin_return_address(0));
}

void* calloc(std::size_t count, std::size_t size) noexcept {
  std::size_t total = 0;
  if (__builtin_mul_overflow(count, size, &total)) return orNoMemory(nullptr);
  if (isPrivate()) return orNoMemory(privateArena.allocateZeroed(total));
  return noted(__libc_calloc(count, size), total, HeapFunction::Calloc, __builtin_return_address(0));
}

void* realloc(void* block, std::size_t size) noexcept { return reallocate(block, size, __builtin_return_address(0)); }

void free(void* block) noexcept { release(block); }

void* memalign(std::size_t alignment, std::size_t size) noexcept {
  return allocateAligned(alignment, size, __builtin_return_address(0));
}

void* aligned_alloc(std::size_t alignment, std::size_t size) noexcept {
  return allocateAligned(alignment, size, __builtin_return_address(0));
}

int posix_memalign(void** result, std::size_t alignment, std::size_t size) noexcept {
  if (alignment < kWord || !std::has_single_bit(alignment)) return EINVAL;
  void* block = allocateAligned(alignment, size, __builtin_return_address(0));
  if (block == nullptr) return ENOMEM;
  *result = block;
  return 0;
}

void* valloc(std::size_t size) noexcept { return allocateAligned(kPage, size, __builtin_return_address(0)); }

void* pvalloc(std::size_t size) noexcept {
  return allocateAligned(kPage, std::max(size, roundUp(size, kPage)), __builtin_return_address(0));
}

// A program that asks may use all that it is told of, so it is not told of the slack.
std::size_t malloc_usable_size(void* block) noexcept {
  if (block == nullptr) return 0;
  if (privateArena.owns(block)) return Arena::usableSize(block);
  return requestedSize(addressOf(block)).value_or(usableSizeInLibc(block));
}
}

// These do what the standard ones do, and are here only so that steps get their right names.
void* operator new[](std::size_t size) { return newArray(size); }
void operator delete[](void* block) noexcept { deleteArray(block); }
void operator delete[](void* block, std::size_t /*size*/) noexcept { ::operator delete[](block); }
#pragma GCC visibility pop
