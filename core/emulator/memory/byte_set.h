// SPDX-License-Identifier: MIT
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <vector>

#include "core/emulator/memory/bit_words.h"
#include "core/emulator/memory/mapping.h"

namespace memlane::emulator {

/// A set of offsets below a size, a bit each. Threads may insert, erase and test at once.
class ByteSet {
 public:
  explicit ByteSet(std::uint64_t size);

  void insert(std::uint64_t offset, std::uint64_t count) {
    forEachWord(offset, count, [this](std::uint64_t index, std::uint64_t bits) {
      const std::uint64_t before = word(index).load(std::memory_order_relaxed);
      if ((before & bits) == bits) return;
      if (before == 0) std::atomic_ref(pageUsed_[index / kWordsInPage]).store(1, std::memory_order_relaxed);
      if (bits == kAllBits) {
        word(index).store(bits, std::memory_order_relaxed);
      } else {
        word(index).fetch_or(bits, std::memory_order_relaxed);
      }
    });
  }

  [[nodiscard]] bool containsAll(std::uint64_t offset, std::uint64_t count) const {
    std::uint64_t missing = 0;
    forEachWord(offset, count, [&](std::uint64_t index, std::uint64_t bits) {
      missing |= bits & ~word(index).load(std::memory_order_relaxed);
    });
    return missing == 0;
  }

  void erase(std::uint64_t offset, std::uint64_t count);

  /// The first offset in [from, end) that is in the set, or that is not; `end` if there is none.
  [[nodiscard]] std::uint64_t nextPresent(std::uint64_t from, std::uint64_t end) const;
  [[nodiscard]] std::uint64_t nextAbsent(std::uint64_t from, std::uint64_t end) const;
  /// Just past the last offset in the set.
  [[nodiscard]] std::uint64_t end() const;

 private:
  static constexpr std::uint64_t kWordsInPage = 64;

  [[nodiscard]] std::atomic_ref<std::uint64_t> word(std::uint64_t index) const {
    return std::atomic_ref(words_[index]);
  }

  std::vector<std::uint8_t> pageUsed_;  ///< lets scans pass over what was never touched
  std::vector<std::uint64_t> smallWords_;
  std::optional<Mapping> largeWords_;
  std::uint64_t* words_ = nullptr;
  std::uint64_t wordCount_;
};

}  // namespace memlane::emulator
