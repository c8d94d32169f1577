// SPDX-License-Identifier: MIT
#include "core/record/host_access.h"

#include <sys/mman.h>

#include <ranges>

#include "core/record/allocator.h"
#include "core/record/steps.h"

namespace memlane::record {
namespace {

using trace::Access;
using trace::HostAccess;
using Kind = HostAccess::Kind;

constexpr std::uint64_t kWatchedPrefix = 64 * kKiB;  ///< of a freed block
constexpr std::uint64_t kWatchedAfterCudaBlock = 64;
constexpr std::size_t kMostReports = 256;
constexpr std::size_t kMostCauses = 3;
constexpr std::uint32_t kRepeatsBeforeMuting = 256;

/// Instructions that were reported and keep doing the same, by a hash of their address.
std::array<std::atomic<Address>, 1024> mutedPlaces;
std::atomic<Address>& mutedSlot(Address pc) { return mutedPlaces[pc % mutedPlaces.size()]; }

/// Spans in which this thread found nothing pending, so that work on one buffer is cheap while another is in flight.
struct QuietSpans {
  std::uint64_t version = 0;
  std::array<Range, 4> spans;
  std::size_t next = 0;
};
[[gnu::tls_model("initial-exec")]] constinit thread_local QuietSpans quietSpans;
std::atomic<std::uint64_t> pendingVersion = 0;

bool isKnownQuiet(Range range) {
  return quietSpans.version == pendingVersion.load(std::memory_order_relaxed) &&
         std::ranges::any_of(quietSpans.spans, [&](Range span) { return span.contains(range); });
}

void rememberQuietSpan(const Ordering& ordering, Range range) {
  Address first = 0;
  Address end = std::numeric_limits<Address>::max();
  for (const PendingUse& use : ordering.uses()) {
    const Range span = use.region.span();
    if (span.overlaps(range)) return;
    if (span.address < range.address) first = std::max(first, span.end());
    if (span.address > range.address) end = std::min(end, span.address);
  }
  if (quietSpans.version != pendingVersion) quietSpans = {pendingVersion};
  quietSpans.spans[quietSpans.next++ % quietSpans.spans.size()] = between(first, end);
}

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

std::vector<HostAccess> findDoubts(Session& session, const HostUse& use) {
  std::vector<HostAccess> doubts;
  if (use.access == Access::Write) session.unwritten.forget(use.range);
  const Range head = use.range.intersection({use.range.address, kWatchedPrefix});
  if (const auto byte = suspectBytes.firstSet(head)) {
    if (auto wrong = findWrongBlock(session, use, *byte)) return {std::move(*wrong)};
    const Range stale{*byte, 1};
    if (!session.unwritten.touches(stale)) suspectBytes.clear(stale);
  }
  addPending(session.ordering, use, doubts);
  if (!doubts.empty()) return doubts;
  rememberQuietSpan(session.ordering, use.range);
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

void examine(const HostUse& use) {
  Session* session = sessionForHooks();
  if (session == nullptr) return;
  const bool mayClearMarks = use.access == Access::Write && !session->unwritten.empty();
  if (mutedSlot(use.pc).load(std::memory_order_relaxed) == use.pc && !mayClearMarks) return;
  const bool mayBePending = use.range.overlaps({pendingBounds.first, pendingBounds.size}) && !isKnownQuiet(use.range);
  const Range head = use.range.intersection({use.range.address, kWatchedPrefix});
  if (!mayBePending && !(mayClearMarks && head != use.range) && !suspectBytes.firstSet(head)) return;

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

void watchLive(const HeapBlock& block) {
  suspectBytes.clear({block.address, std::min(block.range().size, kWatchedPrefix)});
  if (!block.own) return;
  suspectBytes.set({block.range().address - kWord, kWord});
  suspectBytes.set({block.range().end(), block.slack});
}

void watchFreed(Session& session, const HeapBlock& block) {
  if (!session.unwritten.empty()) session.unwritten.forget(block.range());
  if (block.own && isInMainHeap(block.address)) {
    suspectBytes.set({block.address, std::min(block.range().size, kWatchedPrefix)});
  }
}

void watchFreed(Session& session, const CudaBlock& block) {
  session.unwritten.forget(block.range);
  if (!session.executable.isUsersOwn || (block.kind != MemoryKind::Pinned && block.kind != MemoryKind::Managed)) return;
  // Using a block that is gone from the address space crashes, until its addresses become something else's.
  if (unsigned char page = 0; mincore(pointerTo(block.range.address / kPage * kPage), 1, &page) != 0) return;
  session.blocks.keepAsFreed(block.range);
  suspectBytes.set({block.range.address, std::min(block.range.size, kWatchedPrefix)});
}

void watchEnd(const CudaBlock& block) {
  if (block.shared() && block.kind != MemoryKind::Registered) suspectBytes.set(afterEnd(block));
}

void watchPending(const Session& session) {
  if (session.ordering.uses().empty() && pendingBounds.size == 0) return;
  Address first = std::numeric_limits<Address>::max();
  Address end = 0;
  for (const PendingUse& use : session.ordering.uses()) {
    first = std::min(first, use.region.address);
    end = std::max(end, use.region.span().end());
  }
  pendingBounds.first = first;
  pendingBounds.size = between(first, end).size;
  ++pendingVersion;
}

}  // namespace memlane::record
