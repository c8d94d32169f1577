// SPDX-License-Identifier: MIT
#pragma once

#include <map>
#include <optional>
#include <set>

#include "core/layout/region.h"

namespace memlane::emulator {

/// Hands out parts of a range: from the smallest hole that fits, and there from the lowest address.
class FreeList {
 public:
  explicit FreeList(layout::Range range) { give(range); }

  std::optional<Address> take(std::uint64_t size);
  void give(layout::Range range);

 private:
  void remove(std::map<Address, std::uint64_t>::iterator hole);

  std::map<Address, std::uint64_t> byAddress_;
  std::set<std::pair<std::uint64_t, Address>> bySize_;
};

}  // namespace memlane::emulator
