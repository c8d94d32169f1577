// SPDX-License-Identifier: MIT
#include "core/record/heap_table.h"

namespace memlane::record {
namespace {

std::size_t granuleOf(Address address) { return address % kPage / HeapTable::kAlignment; }

/// A block of no bytes still takes up its address.
Address lastByte(Range block) { return block.address + std::max<std::uint64_t>(block.size, 1) - 1; }

}  // namespace

HeapBlock& HeapTable::Page::insert(Range range) {
  const std::size_t granule = granuleOf(range.address);
  starts_[granule / 64] |= std::uint64_t{1} << (granule % 64);
  places_[granule] = static_cast<std::uint8_t>(blocks_.size());
  return blocks_.emplace_back(range.address, range.size);
}

void HeapTable::Page::erase(const HeapBlock& block) {
  const std::size_t granule = granuleOf(block.address);
  starts_[granule / 64] &= ~(std::uint64_t{1} << (granule % 64));
  places_[granuleOf(blocks_.back().address)] = places_[granule];
  blocks_[places_[granule]] = blocks_.back();
  blocks_.pop_back();
}

[[gnu::always_inline]] inline HeapBlock* HeapTable::Page::atOrBefore(std::uint64_t offset) {
  const std::size_t granule = granuleOf(offset);
  std::size_t word = granule / 64;
  std::uint64_t bits = starts_[word] & (~std::uint64_t{0} >> (63 - (granule % 64)));
  while (bits == 0 && word > 0) bits = starts_[--word];
  return bits != 0 ? &blocks_[places_[(word * 64) + std::bit_width(bits) - 1]] : nullptr;
}

[[gnu::always_inline]] inline HeapTable::Page* HeapTable::pageOf(Address address) {
  const Address number = address / kPage;
  auto*& recent = recent_[number % recent_.size()];
  if (recent == nullptr || recent->first != number) [[unlikely]] {
    const auto found = pages_.find(number);
    if (found == pages_.end()) return nullptr;
    recent = &*found;
  }
  return &recent->second;
}

HeapBlock& HeapTable::add(Range range) {
  while (HeapBlock* old = atOrBefore(lastByte(range))) {
    if (old->address == range.address) return *old = {range.address, range.size};
    if (lastByte(old->range()) < range.address) break;
    erase(*old);
  }
  Page* page = pageOf(range.address);
  return (page != nullptr ? *page : pages_[range.address / kPage]).insert(range);
}

HeapBlock* HeapTable::atOrBefore(Address address) {
  Page* page = pageOf(address);
  if (HeapBlock* block = page != nullptr ? page->atOrBefore(address) : nullptr) return block;
  if (Page* previous = page != nullptr ? pageOf(address - kPage) : nullptr) return previous->atOrBefore(kPage - 1);
  const auto next = pages_.lower_bound(address / kPage);
  return next == pages_.begin() ? nullptr : std::prev(next)->second.atOrBefore(kPage - 1);
}

HeapBlock* HeapTable::find(Address address) {
  HeapBlock* block = atOrBefore(address);
  return block != nullptr && address <= lastByte(block->range()) ? block : nullptr;
}

void HeapTable::forgetAnnouncements() {
  for (auto& [number, page] : pages_) {
    for (HeapBlock& block : page.blocks()) {
      if (block.announced) block.announced = block.narrated = false;  // after a fork, each store copies a page
    }
  }
}

void HeapTable::erase(const HeapBlock& block) {
  const Address number = block.address / kPage;
  Page& page = *pageOf(block.address);
  page.erase(block);
  if (!page.blocks().empty()) return;
  recent_[number % recent_.size()] = nullptr;
  pages_.erase(number);
}

}  // namespace memlane::record
