// SPDX-License-Identifier: MIT
#pragma once

#include <set>

#include "core/record/address.h"

namespace memlane::record {

/// The device blocks whose bytes in the trace still hold. Reading a GPU is slow, so they are not read again.
class RecordedBlocks {
 public:
  [[nodiscard]] bool contains(Address block) const { return blocks_.contains(block); }
  /// Take it before reading a block.
  [[nodiscard]] std::uint64_t version() const { return version_; }

  void add(Address block, std::uint64_t versionRead) {
    if (versionRead == version_) blocks_.insert(block);
  }
  void forget(Address block) {
    blocks_.erase(block);
    ++version_;
  }
  void forgetAll() {
    blocks_.clear();
    ++version_;
  }

 private:
  std::set<Address> blocks_;
  std::uint64_t version_ = 0;
};

}  // namespace memlane::record
