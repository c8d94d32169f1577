// SPDX-License-Identifier: MIT
#include "core/record/cuda_blocks.h"

namespace memlane::record {
namespace {

constexpr std::uint64_t kSmallSymbol = 4 * kKiB;
constexpr std::size_t kMostSmallSymbols = 32;

}  // namespace

CudaBlock allocatedBlock(const trace::Allocate& allocate, const trace::Result& result) {
  const Region rows{0, allocate.pitched ? result.pitch : allocate.width, allocate.height, allocate.depth};
  return {{result.address, rows.byteCount()}, allocate.kind};
}

void CudaBlocks::add(const CudaBlock& block) {
  if (block.range.address == 0 || block.range.size == 0) return;
  std::erase_if(freed_, [&](Range freed) { return freed.overlaps(block.range); });
  blocks_[block.range.address] = block;
  if (block.shared()) shared_[block.range.address] = block;
}

void CudaBlocks::add(const trace::Symbol& symbol) {
  if (symbol.deviceAddress == 0) return;
  const Range range{symbol.deviceAddress, symbol.size};
  const bool isNew = find(range.address) == nullptr;
  if (isNew && symbol.kind == MemoryKind::Managed) {
    managedSymbols_.push_back(range);
  } else if (isNew && symbol.size <= kSmallSymbol && smallSymbols_.size() < kMostSmallSymbols) {
    smallSymbols_.push_back(range);
  }
  add(CudaBlock{range, symbol.kind, true});
  standIns_[symbol.hostAddress] = symbol.deviceAddress;
}

void CudaBlocks::remove(Address address) {
  blocks_.erase(address);
  shared_.erase(address);
}

void CudaBlocks::reset() {
  const auto allocated = [](const auto& entry) { return !entry.second.isSymbol; };
  std::erase_if(blocks_, allocated);
  std::erase_if(shared_, allocated);
  freed_.clear();
}

const CudaBlock* CudaBlocks::find(Address address) const {
  const CudaBlock* block = atOrBefore(address);
  return block != nullptr && block->range.contains(address) ? block : nullptr;
}

const CudaBlock* CudaBlocks::atOrBefore(Address address) const {
  const auto next = blocks_.upper_bound(address);
  return next == blocks_.begin() ? nullptr : &std::prev(next)->second;
}

void CudaBlocks::keepAsFreed(Range block) {
  constexpr std::size_t kMost = 64;
  if (freed_.size() == kMost) freed_.pop_front();
  freed_.push_back(block);
}

std::optional<Range> CudaBlocks::findFreed(Address address) const {
  const auto found = std::ranges::find_if(freed_, [address](Range block) { return block.contains(address); });
  return found != freed_.end() ? std::optional(*found) : std::nullopt;
}

std::vector<CudaBlock> CudaBlocks::overlapping(Range range) const {
  constexpr std::size_t kMost = 4;
  std::vector<CudaBlock> found;
  if (const CudaBlock* first = find(range.address)) found.push_back(*first);
  for (auto next = blocks_.upper_bound(range.address);
       next != blocks_.end() && next->first < range.end() && found.size() < kMost; ++next) {
    found.push_back(next->second);
  }
  return found;
}

Address CudaBlocks::deviceAddressOf(Address standIn) const {
  const auto found = standIns_.find(standIn);
  return found == standIns_.end() ? 0 : found->second;
}

}  // namespace memlane::record
