// SPDX-License-Identifier: MIT
#include "core/record/heap_table.h"

namespace memlane::record {
namespace {

/// Halves without branching, since the heap's addresses come in no order that the processor could predict.
auto firstAfter(std::vector<HeapBlock>& blocks, Address address) {
  auto first = blocks.begin();
  if (blocks.empty()) return first;
  for (auto count = std::ssize(blocks); count > 1; count -= count / 2) {
    first += (count / 2) & -static_cast<std::ptrdiff_t>(first[count / 2].address <= address);
  }
  return first + static_cast<std::ptrdiff_t>(first->address <= address);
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
  auto page = pageAtOrBefore(block.address);
  if (page == pages_.end() || page->first != block.address / kPage)
    page = pages_.try_emplace(block.address / kPage).first;
  return *page->second.insert(firstAfter(page->second, block.address), block);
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

void HeapTable::forgetAnnouncements() {
  for (auto& [page, blocks] : pages_) {
    for (HeapBlock& block : blocks) {
      if (block.announced) block.announced = block.narrated = false;  // after a fork, each store copies a page
    }
  }
}

HeapTable::Pages::iterator HeapTable::pageAtOrBefore(Address address) {
  const Address page = address / kPage;
  auto& recent = recent_[page % recent_.size()];
  if (recent && (*recent)->first == page) return *recent;
  auto found = pages_.upper_bound(page);
  if (found == pages_.begin()) return pages_.end();
  if ((--found)->first == page) recent = found;
  return found;
}

void HeapTable::erase(const HeapBlock& block) {
  const auto page = pageAtOrBefore(block.address);
  page->second.erase(page->second.begin() + (&block - page->second.data()));
  if (!page->second.empty()) return;
  recent_[page->first % recent_.size()].reset();
  pages_.erase(page);
}

}  // namespace memlane::record
