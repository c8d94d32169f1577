// SPDX-License-Identifier: MIT
#include "core/record/heap_table.h"

namespace memlane::record {
namespace {

auto firstAfter(std::vector<HeapBlock>& blocks, Address address) {
  if (blocks.empty() || blocks.back().address <= address) return blocks.end();
  return std::ranges::upper_bound(blocks, address, {}, [](const HeapBlock& block) { return block.address; });
}

/// A block of no bytes still takes up its address.
Address lastByte(const HeapBlock& block) { return block.address + std::max<std::uint64_t>(block.size, 1) - 1; }

}  // namespace

HeapBlock& HeapTable::add(const HeapBlock& block) {
  while (HeapBlock* old = atOrBefore(lastByte(block))) {
    if (old->address == block.address) return *old = block;
    if (lastByte(*old) < block.address) break;
    erase(*old);
  }
  const Address page = block.address / kPage;
  if (recent_ == pages_.end() || recent_->first != page) recent_ = pages_.try_emplace(page).first;
  return *recent_->second.insert(firstAfter(recent_->second, block.address), block);
}

HeapBlock* HeapTable::atOrBefore(Address address) {
  const auto page = pageAtOrBefore(address);
  if (page == pages_.end()) return nullptr;
  const auto next = firstAfter(page->second, address);
  if (next != page->second.begin()) return &*std::prev(next);
  return page == pages_.begin() ? nullptr : &std::prev(page)->second.back();
}

HeapBlock* HeapTable::find(Address address) {
  HeapBlock* block = atOrBefore(address);
  return block != nullptr && address <= lastByte(*block) ? block : nullptr;
}

HeapTable::Pages::iterator HeapTable::pageAtOrBefore(Address address) {
  if (recent_ != pages_.end() && recent_->first == address / kPage) return recent_;
  const auto next = pages_.upper_bound(address / kPage);
  return recent_ = next == pages_.begin() ? pages_.end() : std::prev(next);
}

void HeapTable::erase(const HeapBlock& block) {
  const auto page = pageAtOrBefore(block.address);
  page->second.erase(page->second.begin() + (&block - page->second.data()));
  if (!page->second.empty()) return;
  pages_.erase(page);
  recent_ = pages_.end();
}

}  // namespace memlane::record
