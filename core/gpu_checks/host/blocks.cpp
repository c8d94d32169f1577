// SPDX-License-Identifier: MIT
#include "core/gpu_checks/host/blocks.h"

#include "core/gpu_checks/host/bit_runs.h"
#include "core/record/address.h"

namespace memlane::gpu_checks {
namespace {

using layout::Range;
using record::kMiB;

constexpr std::size_t kMostFreed = 256;
/// Each is a launch of the marking kernel.
constexpr std::size_t kMostUnmarked = 1024;
constexpr std::uint64_t kLargestInspected = 512 * kMiB;

std::uint64_t wordsFor(Range block, unsigned grainLog = 0) {
  return ((block.end() - firstMappedByte(block.address)) >> grainLog) / 32 + 1;
}

/// Lets `last` take in `next`, if they make one row or evenly spaced ones.
bool join(Rows& last, const Rows& next) {
  if (next.count != 1 || next.first < last.first)
    return next.first == last.first && next.width == last.width && next.pitch == last.pitch && next.count == last.count;
  if (last.count == 1 && next.first <= last.first + last.width) {
    last.width = std::max(last.width, next.first + next.width - last.first);
    return true;
  }
  const std::uint64_t pitch = last.count == 1 ? next.first - last.first : last.pitch;
  if (next.width != last.width || next.first != last.first + last.count * pitch) return false;
  last = {last.first, last.width, pitch, last.count + 1};
  return true;
}

/// Footprints are exact in blocks that a picture can show in detail, as far as there is room.
void planFootprints(Table& table) {
  constexpr std::uint64_t kMostWords = 2 * kMiB;
  constexpr unsigned kCoarseBitsLog = 19;
  for (unsigned exactLog = 22;; --exactLog) {
    table.footprintWords = 0;
    for (Block& row : table.rows) {
      const auto sizeLog = static_cast<unsigned>(std::bit_width(row.bounds.size - 1));
      row.grainLog = sizeLog <= exactLog || row.bounds.size == 0 ? 0 : sizeLog - std::min(exactLog, kCoarseBitsLog);
      row.footprint = table.footprintWords;
      if (!row.freed) table.footprintWords += 2 * wordsFor({row.bounds.begin, row.bounds.size}, row.grainLog);
    }
    if (table.footprintWords <= kMostWords || exactLog == 0) return;
  }
}

}  // namespace

void Blocks::add(BlockInfo block, bool startsUnwritten) {
  const Range range = block.range();
  if (range.size == 0) return;
  auto entry = entries_.lower_bound(range.address);
  if (entry != entries_.begin() && std::prev(entry)->second.info.range().overlaps(range)) --entry;
  while (entry != entries_.end() && entry->first < range.end()) {
    followed_.erase(entry->first);
    entry = entries_.erase(entry);
  }
  entries_[range.address] = {std::move(block), ++lastIdentity_};
  if (startsUnwritten) followed_[range.address] = {range};
  table_ = nullptr;
}

std::uint64_t Blocks::identityAt(Address address) const {
  const auto found = entries_.find(address);
  return found == entries_.end() ? 0 : found->second.identity;
}

void Blocks::free(Address address, std::uint64_t identity) {
  if (identity == 0 || identityAt(address) != identity) return;
  followed_.erase(address);
  table_ = nullptr;
  BlockInfo& block = entries_[address].info;
  block.freed = true;
  freed_.emplace_back(address, identity);
  // The host's own memory stays where it is, and some devices can reach it.
  if (block.kind == trace::MemoryKind::Registered) entries_.erase(address);
  if (freed_.size() <= kMostFreed) return;
  if (identityAt(freed_.front().first) == freed_.front().second) entries_.erase(freed_.front().first);
  freed_.pop_front();
}

void Blocks::clear() { *this = {}; }

Blocks::Followed* Blocks::followedAt(Address address) {
  const auto next = followed_.upper_bound(address);
  return next != followed_.begin() && std::prev(next)->second.range.contains(address) ? &std::prev(next)->second
                                                                                      : nullptr;
}

void Blocks::written(const layout::Region& region) {
  const Range span = region.span();
  Followed* block = followedAt(span.address);
  if (block == nullptr || !block->range.contains(span) || region.depth > kMostUnmarked) {
    stopFollowing(span.address);
    const auto beyond = followed_.lower_bound(span.end());
    for (auto next = followed_.lower_bound(span.address); next != beyond;) stopFollowing((next++)->first);
    return;
  }
  const std::uint64_t base = firstMappedByte(block->range.address);
  for (std::uint64_t slice = 0; slice < region.depth && !region.empty(); ++slice) {
    Rows rows{region.addressOf({0, 0, slice}) - base, region.width, region.pitch, region.height};
    if (rows.pitch == rows.width) rows = {rows.first, rows.width * rows.count};
    if (block->unmarked.empty() || !join(block->unmarked.back(), rows)) block->unmarked.push_back(rows);
    const Rows& last = block->unmarked.back();
    if (last.width == block->range.size || block->unmarked.size() > kMostUnmarked) return stopFollowing(span.address);
  }
  hasUnmarked_ = true;
}

void Blocks::stopFollowing(Address address) {
  const Followed* block = followedAt(address);
  if (block == nullptr) return;
  followed_.erase(Address{block->range.address});
  table_ = nullptr;
}

void Blocks::stopFollowingAll() {
  if (!followed_.empty()) table_ = nullptr;
  followed_.clear();
}

std::shared_ptr<const Table> Blocks::tableFor(Scratch& scratch) {
  if (std::exchange(tableScratch_, &scratch) != &scratch) table_ = nullptr;
  if (table_ == nullptr) {
    table_ = build(scratch);
  } else if (hasUnmarked_) {
    bringUpToDate(scratch);
  }
  return table_;
}

/// Returns false if some block found no room.
bool Blocks::bringUpToDate(Scratch& scratch) {
  bool fitted = true;
  for (auto entry = followed_.begin(); entry != followed_.end();) {
    Followed& block = entry->second;
    if (block.scratch == nullptr) {
      block.scratch = &scratch;
      block.bits = scratch.takeZeros(wordsFor(block.range) * sizeof(std::uint32_t));
      fitted &= block.bits != nullptr;
    }
    // This device may write to a peer's block, and cannot reach its bits.
    if (block.scratch != &scratch || block.bits == nullptr) {
      entry = followed_.erase(entry);
      continue;
    }
    for (const Rows& rows : std::exchange(block.unmarked, {})) scratch.gpu().mark(block.bits->address, rows);
    ++entry;
  }
  hasUnmarked_ = false;
  return fitted;
}

std::shared_ptr<const Table> Blocks::build(Scratch& scratch) {
  auto table = std::make_shared<Table>(Table{.rows = {Block{}}, .blocks = {BlockInfo{}}});
  table->memory = scratch.take((entries_.size() + 1) * sizeof(Block));
  if (table->memory == nullptr) return nullptr;
  table->followsAll = bringUpToDate(scratch);
  for (const auto& [address, entry] : entries_) {
    const BlockInfo& block = entry.info;
    Block& row =
        table->rows.emplace_back(Block{{.padded = block.bounds.pitch != 0, .freed = block.freed}, block.bounds});
    row.hasSlack =
        block.name.empty() && (block.kind == trace::MemoryKind::Device || block.kind == trace::MemoryKind::Managed);
    if (const auto followed = followed_.find(address); followed != followed_.end()) {
      row.written = table->writtenBits.emplace_back(followed->second.bits)->address;
    }
    table->blocks.push_back(block);
  }
  planFootprints(*table);
  scratch.gpu().upload(table->memory->address, std::as_bytes(std::span(table->rows)));
  return table;
}

void Blocks::visitUnwritten(Range range, const std::function<void(Range)>& visit) {
  Followed* block = followedAt(range.address);
  if (block == nullptr || range.size > kLargestInspected) return;
  // A block with padding is never wholly written, and a loop should not pay for that each time.
  ++block->inspections;
  if (block->inspections > 16 && !std::has_single_bit(block->inspections)) return;
  range = range.intersection(block->range);
  const Address base = firstMappedByte(block->range.address);
  const std::uint64_t firstWord = (range.address - base) / 32;
  std::vector<std::uint32_t> words(wordsFor(range));
  if (block->bits != nullptr &&
      !block->scratch->gpu().download(block->bits->address + firstWord * sizeof(std::uint32_t),
                                      std::as_writable_bytes(std::span(words)))) {
    return;
  }
  for (const Rows& rows : block->unmarked) {
    for (std::uint64_t index = 0; index < rows.wordsInRow() * rows.count; ++index) {
      rows.visit(index, [&](std::uint64_t word, std::uint32_t bits) {
        if (word - firstWord < words.size()) words[word - firstWord] |= bits;
      });
    }
  }
  bool isWhole = range == block->range;
  forEachRun(
      words.size(), [&](std::uint64_t index) { return ~words[index]; },
      [&](std::uint64_t first, std::uint64_t end) {
        const Range gap = range.intersection({base + firstWord * 32 + first, end - first});
        isWhole &= gap.size == 0;
        if (gap.size > 0) visit(gap);
      });
  if (isWhole) stopFollowing(range.address);
}

}  // namespace memlane::gpu_checks
