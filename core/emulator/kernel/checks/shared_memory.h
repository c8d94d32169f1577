// SPDX-License-Identifier: MIT
#pragma once

#include <algorithm>

#include "core/emulator/kernel/checks/race_detector.h"
#include "core/emulator/kernel/checks/taint.h"

namespace memlane::emulator::kernel {

/// A thread block's shared memory, and what is known of each byte.
class SharedMemory {
 public:
  explicit SharedMemory(std::uint64_t size) : bytes_(size), written_(size / 64 + 1), races_(size) {}

  void reset() {
    std::ranges::fill(bytes_, 0);
    std::ranges::fill(written_, 0);
    taints_.clear();
    races_.synchronize();
  }

  [[nodiscard]] std::uint8_t* bytes() { return bytes_.data(); }
  TaintMemory& taints() { return taints_; }
  RaceDetector& races() { return races_; }

  /// A bit for each byte of an aligned value.
  [[nodiscard]] std::uint32_t unwrittenBytes(std::uint64_t offset, unsigned size) const {
    return (~written_[offset / 64] >> (offset % 64)) & allBytes(size);
  }

  [[nodiscard]] bool anyUnwritten(const AccessPart& part) const {
    if (isWrittenThroughout(part)) return false;
    bool all = true;
    part.forEachRun(
        [&](std::uint64_t offset, std::uint64_t count) { all &= isWritten(part.region->offset + offset, count); });
    return !all;
  }

  void markWritten(const AccessPart& part) {
    if (isWrittenThroughout(part)) return;
    part.forEachRun([&](std::uint64_t offset, std::uint64_t count) {
      forEachWord(part.region->offset + offset, count,
                  [&](std::uint64_t index, std::uint64_t bits) { written_[index] |= bits; });
    });
  }

 private:
  [[nodiscard]] bool isWritten(std::uint64_t offset, std::uint64_t count) const {
    std::uint64_t missing = 0;
    forEachWord(offset, count, [&](std::uint64_t index, std::uint64_t bits) { missing |= bits & ~written_[index]; });
    return missing == 0;
  }
  [[nodiscard]] bool isWrittenThroughout(const AccessPart& part) const {
    return part.holdsThroughout(
        [&](std::uint64_t offset, std::uint64_t count) { return isWritten(part.region->offset + offset, count); });
  }

  std::vector<std::uint8_t> bytes_;
  std::vector<std::uint64_t> written_;  ///< a bit for each byte
  TaintMemory taints_;
  RaceDetector races_;
};

}  // namespace memlane::emulator::kernel
