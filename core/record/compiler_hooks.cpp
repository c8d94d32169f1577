// SPDX-License-Identifier: MIT
// The functions that a program built with the flags of build_flags.h calls.
#include <unistd.h>

#include <cstdio>

#include "core/record/host_access.h"

namespace memlane::record {
namespace {

using trace::Access;

[[gnu::noinline]] void examineAt(Address address, std::uint64_t size, Access access, bool isScalar, const void* pc) {
  examine({{address, size}, access, isScalar, addressOf(pc)});
}

[[gnu::always_inline]] inline void check(Address address, std::uint64_t size, Access access) {
  if (suspectBytes.bits(address, size) != 0) [[unlikely]] {
    examineAt(address, size, access, size <= kWord, __builtin_return_address(0));
  }
}

[[gnu::always_inline]] inline void checkBulk(const void* start, std::uint64_t size, Access access) {
  if (size > 0) examineAt(addressOf(start), size, access, false, __builtin_return_address(0));
}

/// As the compiler lays them out.
struct TypeDescription {
  std::uint16_t kind;
  std::uint16_t signAndWidth;  ///< bit 0 for a signed type, and above it the logarithm of its bits
  char quotedName;             ///< the first of a string
};

struct BoundsCheck {
  const char* file;
  std::uint32_t line;
  std::uint32_t column;
  const TypeDescription* arrayType;
  const TypeDescription* indexType;
};

std::int64_t valueOfIndex(const TypeDescription& type, std::uint64_t bits) {
  const unsigned unused = 64 - std::min(64U, 1U << (type.signAndWidth >> 1U));
  const bool isSigned = (type.signAndWidth & 1U) != 0;
  return isSigned ? static_cast<std::int64_t>(bits << unused) >> unused : static_cast<std::int64_t>(bits);
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

// Optimised code calls those named "report" instead, and only once it has found a mark in the shadow.
#define MEMLANE_HOOKS(size)                                                                        \
  void __asan_load##size##_noabort(Address address) { check(address, size, Access::Read); }        \
  void __asan_store##size##_noabort(Address address) { check(address, size, Access::Write); }      \
  void __asan_report_load##size##_noabort(Address address) { check(address, size, Access::Read); } \
  void __asan_report_store##size##_noabort(Address address) { check(address, size, Access::Write); }

MEMLANE_HOOKS(1)
MEMLANE_HOOKS(2)
MEMLANE_HOOKS(4)
MEMLANE_HOOKS(8)
MEMLANE_HOOKS(16)

void __asan_loadN_noabort(const void* start, std::size_t size) { checkBulk(start, size, Access::Read); }
void __asan_storeN_noabort(const void* start, std::size_t size) { checkBulk(start, size, Access::Write); }
void __asan_report_load_n_noabort(const void* start, std::size_t size) { checkBulk(start, size, Access::Read); }
void __asan_report_store_n_noabort(const void* start, std::size_t size) { checkBulk(start, size, Access::Write); }

// The compiler calls these for the sake of red zones, of which there are none.
void __asan_handle_no_return() {}
void __asan_before_dynamic_init(const char* /*module*/) {}
void __asan_after_dynamic_init() {}

void __ubsan_handle_out_of_bounds(const void* data, std::uint64_t index) {
  const auto& place = *static_cast<const BoundsCheck*>(data);
  std::string_view name = &place.arrayType->quotedName;
  if (name.size() > 2 && name.front() == '\'') name = name.substr(1, name.size() - 2);
  reportBadIndex(data, valueOfIndex(*place.indexType, index), name);
}

void* __wrap_memcpy(void* destination, const void* source, std::size_t size) {
  checkBulk(source, size, Access::Read);
  checkBulk(destination, size, Access::Write);
  return std::memcpy(destination, source, size);
}

void* __wrap_memmove(void* destination, const void* source, std::size_t size) {
  checkBulk(source, size, Access::Read);
  checkBulk(destination, size, Access::Write);
  return std::memmove(destination, source, size);
}

void* __wrap_memset(void* destination, int value, std::size_t size) {
  checkBulk(destination, size, Access::Write);
  return std::memset(destination, value, size);
}

std::size_t __wrap_fread(void* destination, std::size_t size, std::size_t count, std::FILE* file) {
  const std::size_t done = std::fread(destination, size, count, file);
  checkBulk(destination, size * done, Access::Write);
  return done;
}

ssize_t __wrap_read(int file, void* destination, std::size_t size) {
  const ssize_t done = read(file, destination, size);
  checkBulk(destination, static_cast<std::size_t>(std::max<ssize_t>(done, 0)), Access::Write);
  return done;
}
}
#pragma GCC visibility pop

}  // namespace memlane::record
