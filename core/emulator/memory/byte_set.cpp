// SPDX-License-Identifier: MIT
#include "core/emulator/memory/byte_set.h"

#include <algorithm>
#include <bit>
#include <new>

namespace memlane::emulator {

ByteSet::ByteSet(std::uint64_t size) : wordCount_((size + 63) / 64) {
  constexpr std::uint64_t kMostWordsOnHeap = 16384;
  pageUsed_.resize((wordCount_ + kWordsInPage - 1) / kWordsInPage);
  if (wordCount_ <= kMostWordsOnHeap) {
    smallWords_.resize(wordCount_);
    words_ = smallWords_.data();
    return;
  }
  largeWords_ = Mapping::create(wordCount_ * sizeof(std::uint64_t), Mapping::Use::ReadWrite);
  if (!largeWords_) throw std::bad_alloc();
  words_ = reinterpret_cast<std::uint64_t*>(largeWords_->data());
}

void ByteSet::erase(std::uint64_t offset, std::uint64_t count) {
  forEachWord(offset, count, [this](std::uint64_t index, std::uint64_t bits) {
    if ((word(index).load(std::memory_order_relaxed) & bits) != 0) {
      word(index).fetch_and(~bits, std::memory_order_relaxed);
    }
  });
}

std::uint64_t ByteSet::end() const {
  std::uint64_t pages = pageUsed_.size();
  while (pages > 0 && pageUsed_[pages - 1] == 0) --pages;
  std::uint64_t words = std::min(wordCount_, pages * kWordsInPage);
  while (words > 0 && words_[words - 1] == 0) --words;
  return words == 0 ? 0 : words * 64 - std::countl_zero(words_[words - 1]);
}

std::uint64_t ByteSet::nextPresent(std::uint64_t from, std::uint64_t end) const {
  constexpr std::uint64_t kPageBytes = kWordsInPage * 64;
  while (from < end) {
    if (pageUsed_[from / kPageBytes] == 0) {
      from = (from / kPageBytes + 1) * kPageBytes;
      continue;
    }
    const std::uint64_t bits = word(from / 64).load(std::memory_order_relaxed) >> (from % 64);
    if (bits != 0) return std::min(end, from + std::countr_zero(bits));
    from = (from / 64 + 1) * 64;
  }
  return end;
}

std::uint64_t ByteSet::nextAbsent(std::uint64_t from, std::uint64_t end) const {
  for (; from < end; from = (from / 64 + 1) * 64) {
    const std::uint64_t bits = ~word(from / 64).load(std::memory_order_relaxed) >> (from % 64);
    if (bits != 0) return std::min(end, from + std::countr_zero(bits));
  }
  return end;
}

}  // namespace memlane::emulator
