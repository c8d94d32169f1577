// SPDX-License-Identifier: MIT
#include "core/record/host_access.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <ranges>

#include "core/record/allocator.h"
#include "core/record/inline_shadow.h"
#include "core/record/steps.h"

namespace memlane::record {
namespace {

using trace::Access;
using trace::HostAccess;
using Kind = HostAccess::Kind;

constexpr std::uint64_t kWatchedPrefix = 64 * kKiB;  ///< of a freed block
constexpr std::uint64_t kWatchedAfterCudaBlock = 64;
/// Of pending work's memory, at each end. The marks take an eighth of that.
constexpr std::uint64_t kWatchedWhilePending = 128 * kMiB;
constexpr std::size_t kMostReports = 256;
constexpr std::size_t kMostCauses = 3;
constexpr std::uint32_t kRepeatsBeforeMuting = 256;

/// Instructions that were reported and keep doing the same, by a hash of their address.
std::array<std::atomic<Address>, 1024> mutedPlaces;
std::atomic<Address>& mutedSlot(Address pc) { return mutedPlaces[pc % mutedPlaces.size()]; }

Range afterEnd(const CudaBlock& block) {
  const Address end = block.range.end();
  return between(end, std::min(roundUp(end, kPage), end + kWatchedAfterCudaBlock));
}

std::optional<HostAccess> findWrongBlock(Session& session, const HostUse& use, Address byte) {
  const auto found = [&](Kind kind, Address block) { return HostAccess{kind, use.range, use.access, block}; };
  if (const CudaBlock* block = session.blocks.atOrBefore(byte);
      block != nullptr && block->kind != MemoryKind::Registered) {
    if (block->range.contains(byte)) return std::nullopt;
    if (block->shared() && !block->isSymbol && afterEnd(*block).contains(byte)) {
      return found(Kind::OutsideBlock, block->range.address);
    }
  }
  const HeapBlock* before = nullptr;
  if (const HeapBlock* block = session.heap.atOrBefore(byte)) {
    if (block->range().contains(byte)) {
      return block->freed && isInMainHeap(byte) ? std::optional(found(Kind::Freed, block->address)) : std::nullopt;
    }
    if (!block->freed && byte - block->range().end() < block->slack) before = block;
  }
  if (const auto freed = session.blocks.findFreed(byte)) return found(Kind::Freed, freed->address);
  // The word before a block ends the slack of the one before it. The nearer of the two is taken to be meant.
  const HeapBlock* next = session.heap.find(roundUp(byte + 1, kWord));
  const bool justBeforeNext = next != nullptr && !next->freed && next->address > byte;
  if (before != nullptr && (!justBeforeNext || byte - before->range().end() < next->address - byte)) {
    return found(Kind::OutsideBlock, before->address);
  }
  return justBeforeNext ? std::optional(found(Kind::OutsideBlock, next->address)) : std::nullopt;
}

void addPending(const Ordering& ordering, const HostUse& use, std::vector<HostAccess>& doubts) {
  for (const PendingUse& pending : std::views::reverse(ordering.uses())) {
    if (doubts.size() == kMostCauses) return;
    const Range overlap = pending.region.span().intersection(use.range);
    const bool conflicts = overlap.size > 0 && (pending.writes || use.access == Access::Write);
    if (conflicts && pending.region.ordinalOf(overlap.address)) {
      doubts.push_back({Kind::Pending, overlap, use.access, 0, pending.call});
    }
  }
}

/// Marks outlast the work that they stand for, and go a page at a time as the host meets them.
void clearStaleMarks(Session& session, const CudaBlock& block, Address byte) {
  for (const std::uint64_t unit : {kPage, kWord}) {
    const Range around = block.range.intersection({byte / unit * unit, unit});
    const auto overlaps = [&](const PendingUse& use) { return use.region.span().overlaps(around); };
    if (std::ranges::any_of(session.ordering.uses(), overlaps) || session.unwritten.touches(around)) continue;
    session.markedPending.remove(around);
    suspectBytes.clear(around);
    return;
  }
}

void clearStaleMark(Session& session, Address byte) {
  const bool isNeededInline = byte % kWord == kWord - 1 && suspectBytes.bits(byte - (kWord - 1), kWord - 1) != 0;
  if (!isNeededInline && !session.unwritten.touches({byte, 1})) suspectBytes.clear({byte, 1});
}

std::optional<HostAccess> judgeMarks(Session& session, const HostUse& use, Range range) {
  const auto byte = suspectBytes.firstSet(range);
  if (!byte) return std::nullopt;
  if (auto wrong = findWrongBlock(session, use, *byte)) return wrong;
  const CudaBlock* block = session.blocks.find(*byte);
  if (block == nullptr || !block->shared()) {
    clearStaleMark(session, *byte);
    return std::nullopt;
  }
  clearStaleMarks(session, *block, *byte);
  return judgeMarks(session, use, between(block->range.end(), range.end()));
}

Range headOf(Range range) { return {range.address, std::min(range.size, kWatchedPrefix)}; }

std::vector<HostAccess> findDoubts(Session& session, const HostUse& use) {
  std::vector<HostAccess> doubts;
  if (use.access == Access::Write) session.unwritten.forget(use.range);
  if (auto wrong = judgeMarks(session, use, headOf(use.range))) return {std::move(*wrong)};
  if (!thisThread.isDrivers) addPending(session.ordering, use, doubts);
  if (!doubts.empty()) return doubts;
  if (use.isScalar && use.access == Access::Read && session.unwritten.touches(use.range)) {
    // Making sure is slow, and a repeat is only counted.
    const bool isRepeat = session.doubts.contains({use.pc, Kind::Unwritten});
    if (const auto cause = isRepeat ? 0 : session.unwritten.causeOf(use.range)) {
      doubts.push_back({Kind::Unwritten, use.range, use.access, 0, *cause});
    }
  }
  return doubts;
}

/// Counts an instruction's doubts of one kind, and says whether this is the first.
bool isFirstAt(Session& session, Address pc, Kind kind) {
  const std::uint32_t count = ++session.doubts[{pc, kind}];
  if (count >= kRepeatsBeforeMuting) mutedSlot(pc) = pc;
  return count == 1 && session.doubts.size() <= kMostReports;
}

void report(Session& session, const std::vector<HostAccess>& doubts) {
  Site& site = currentSite(session);
  const Lock lock;
  if (!claimForFault(session)) return;
  for (const HostAccess& doubt : doubts) {
    const std::string_view name = doubt.access == Access::Write ? "host write" : "host read";
    session.channel->send(trace::Result{writeHostStep(session, {name, doubt}, site, session.budget, true)});
  }
}

Session* sessionForHooks() { return thisThread.privateDepth == 0 && thisThread.openCalls == 0 ? recording() : nullptr; }

}  // namespace

constinit Shadow suspectBytes;

void prepareInlineChecks() {
  if (!mapInlineShadow()) {
    std::perror("memlane: cannot reserve the addresses that checks in optimised code need; build without -O");
    _exit(2);
  }
  suspectBytes.layOutFrom(kInlineShadow.address);
}

void examine(const HostUse& use) {
  Session* session = sessionForHooks();
  if (session == nullptr) return;
  const bool mayClearMarks = use.access == Access::Write && !session->unwritten.empty();
  if (mutedSlot(use.pc).load(std::memory_order_relaxed) == use.pc && !mayClearMarks) return;
  if (use.range.size <= kWatchedPrefix && !suspectBytes.firstSet(use.range)) return;

  const Entry entry;
  std::vector<HostAccess> doubts;
  {
    const Lock lock;
    doubts = findDoubts(*session, use);
    if (doubts.empty() || !isFirstAt(*session, use.pc, doubts.front().kind)) return;
  }
  report(*session, doubts);
}

void reportBadIndex(const void* place, std::int64_t index, std::string_view arrayType) {
  Session* session = sessionForHooks();
  if (session == nullptr || mutedSlot(addressOf(place)) == addressOf(place)) return;
  const Entry entry;
  {
    const Lock lock;
    if (!isFirstAt(*session, addressOf(place), Kind::BadIndex)) return;
  }
  report(*session, {{.kind = Kind::BadIndex, .index = index, .arrayType = std::string(arrayType)}});
}

// The compiler's test of an access smaller than a word looks only at the bit of the word's last byte.
void watch(Range range) {
  if (range.size > 0) suspectBytes.set(between(range.address, roundUp(range.end(), kWord)));
}

void watchLive(const HeapBlock& block) {
  const Range range = block.range();
  suspectBytes.clear(headOf(range));
  if (!block.own) return;
  suspectBytes.set({range.address - kWord, kWord});
  suspectBytes.set({range.address + range.size, block.slack});
}

void watchFreed(Session& session, const HeapBlock& block) {
  if (!session.unwritten.empty()) session.unwritten.forget(block.range());
  if (block.own && isInMainHeap(block.address)) suspectBytes.set(headOf(block.range()));
}

void watchFreed(Session& session, const CudaBlock& block) {
  session.unwritten.forget(block.range);
  unwatchPending(session, block.range);
  if (!session.executable.reportsAccesses || (block.kind != MemoryKind::Pinned && block.kind != MemoryKind::Managed))
    return;
  // Using a block that is gone from the address space crashes, until its addresses become something else's.
  if (unsigned char page = 0; mincore(pointerTo(block.range.address / kPage * kPage), 1, &page) != 0) return;
  session.blocks.keepAsFreed(block.range);
  watch(headOf(block.range));
}

void watchEnd(const CudaBlock& block) {
  if (block.shared() && block.kind != MemoryKind::Registered) watch(afterEnd(block));
}

void watchPending(Session& session, const PendingUse& use) {
  session.ordering.addUse(use);
  const Range span = use.region.span();
  const std::uint64_t size = std::min(span.size, kWatchedWhilePending);
  for (const Range end : {Range{span.address, size}, Range{span.end() - size, size}}) {
    for (const Range& unmarked : session.markedPending.add(end)) watch(unmarked);
  }
}

void unwatchPending(Session& session, Range range) {
  for (const Range& marked : session.markedPending.remove(range)) suspectBytes.clear(marked);
}

}  // namespace memlane::record
