// SPDX-License-Identifier: MIT
#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "core/layout/region.h"

namespace memlane::emulator {

inline Address addressOf(const void* pointer) { return reinterpret_cast<Address>(pointer); }

template <class Pointer = void*>
Pointer pointerTo(Address address) {
  return reinterpret_cast<Pointer>(address);
}

/// No two objects of any kind ever share a handle, so a stale or mistaken one is always noticed.
/// The caller holds the context.
inline std::uint64_t newHandle() {
  static std::uint64_t last = 0x1000;
  return last += 0x10;
}

/// The objects of one kind that the program knows by handle.
template <class Object>
class HandleTable {
 public:
  std::uint64_t add(Object object, std::uint64_t handle = newHandle()) {
    objects_.emplace(handle, std::move(object));
    return handle;
  }
  const Object* find(std::uint64_t handle) const {
    const auto found = objects_.find(handle);
    return found == objects_.end() ? nullptr : &found->second;
  }
  Object* find(std::uint64_t handle) { return const_cast<Object*>(std::as_const(*this).find(handle)); }
  Object* find(const void* handle) { return find(addressOf(handle)); }
  bool remove(std::uint64_t handle) { return objects_.erase(handle) > 0; }
  void clear() { objects_.clear(); }

  auto begin() { return objects_.begin(); }
  auto end() { return objects_.end(); }

 private:
  std::map<std::uint64_t, Object> objects_;
};

}  // namespace memlane::emulator
