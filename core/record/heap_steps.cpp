// SPDX-License-Identifier: MIT
#include "core/record/heap_steps.h"

#include "core/record/host_access.h"
#include "core/record/steps.h"

namespace memlane::record {
namespace {

constexpr std::uint64_t kLargeBlock = 64 * kKiB;
constexpr std::uint64_t kMostStepsAtOneSite = 256;

constexpr std::uint32_t kMostSmallSteps = 4096;
constexpr std::uint32_t kMostLargeSteps = 1024;
constexpr std::uint32_t kMostWrongReleases = 256;

bool takeOne(std::atomic<std::uint32_t>& taken, std::uint32_t most) {
  return taken.load(std::memory_order_relaxed) < most && taken.fetch_add(1) < most;
}

bool mayBecomeStep(Session& session, std::uint64_t size) {
  return size >= kLargeBlock ? takeOne(session.largeHeapSteps, kMostLargeSteps)
                             : takeOne(session.smallHeapSteps, kMostSmallSteps);
}

bool isProgramsDoing(const Session& session) {
  return session.executable.isUsersOwn && thisThread.openCalls == 0 && thisThread.privateDepth == 0;
}

/// Whether the executable made the call, itself or through the C++ library.
bool isCalledByExecutable(const Executable& executable, const Site& site) {
  const auto caller = std::ranges::find_if(
      site.stack.frames, [&](const trace::RawFrame& frame) { return !executable.cxxLibrary.contains(frame.pc); });
  return caller != site.stack.frames.end() && executable.image.contains(caller->pc);
}

void narrate(Session& session, Site& site, HeapBlock& block) {
  block.narrated = true;
  block.freed = true;  // or the step's capture could meet a stale pointer to it, and announce it
  const trace::Action action = trace::Allocate{MemoryKind::Heap, 0, block.size};
  const bool captured = session.heapBudget.allows(site.visits);
  const trace::CallId call =
      writeHostStep(session, {nameOfAllocation(block.function), action}, site, session.heapBudget, captured);
  block.freed = false;
  noteAnnounced(session, block);
  if (captured && block.function == HeapFunction::Calloc) {
    Capture after(session, session.heapBudget);
    after.add(regionOf(block.range()));
    after.send(call, trace::Phase::After);
  }
  session.channel->send(trace::Result{.call = call, .address = block.address});
}

bool isCertainlyNoLiveBlock(Session& session, Address address) {
  const CudaBlock* cuda = session.blocks.find(address);
  return (cuda != nullptr && cuda->kind != MemoryKind::Registered) || session.heap.find(address) != nullptr ||
         thisThread.stack.contains(address) || session.executable.image.contains(address);
}

void markFreed(Session& session, HeapBlock& block) {
  block.freed = true;
  if (session.executable.reportsAccesses) watchFreed(session, block);
}

std::string_view nameOfCall(const HeapBlock* live, bool isArray, bool byRealloc) {
  if (byRealloc) return "realloc";
  if (isArray) return "delete[]";
  return live != nullptr && live->function == HeapFunction::New ? "delete" : "free";
}

[[gnu::noinline]] Release recordRelease(Session& session, Address address, std::string_view name, bool isLive) {
  const trace::Action action = trace::Free{MemoryKind::Heap, address};
  Site& site = currentSite(session);
  const Lock lock;
  Budget& budget = isLive ? session.heapBudget : session.budget;
  const bool captured = isLive ? budget.allows(++site.visits) : budget.allowsTrouble(++site.troubles);
  const trace::CallId call = writeHostStep(session, {name, action}, site, budget, captured);
  if (HeapBlock* block = session.heap.find(address); block != nullptr && isLive) markFreed(session, *block);
  return {isLive ? address : 0, call};
}

[[gnu::noinline]] trace::CallId announceRelease(Session& session, Address address, std::string_view name) {
  return writeStep(session, {name, trace::Free{MemoryKind::Heap, address}}, nullptr, {}, nullptr);
}

}  // namespace

void noteAllocation(Range block, std::uint64_t usableSize, HeapFunction function, Address caller) {
  Session& session = *theSession;
  const Executable& executable = session.executable;
  const bool byOperator = executable.cxxLibrary.contains(caller);
  const bool own = isProgramsDoing(session) && (byOperator || executable.image.contains(caller));
  if (byOperator) function = HeapFunction::New;
  if (std::exchange(thisThread.inArrayOperator, false)) function = HeapFunction::NewArray;
  // The next chunk's size comes right after the usable bytes, unless the block has a mapping to itself.
  const auto slack = static_cast<std::uint16_t>(std::min(roundUp(usableSize, 2 * kWord) - block.size, kPage));

  const Entry inside;
  Site* site = own && mayBecomeStep(session, block.size) ? &currentSite(session) : nullptr;
  const Lock lock;
  HeapBlock& entry = session.heap.add(block);
  entry.slack = slack;
  entry.function = function;
  entry.own = own;
  if (executable.reportsAccesses) watchLive(entry);
  if (site == nullptr) return;
  entry.own = isCalledByExecutable(executable, *site);
  if (entry.own && ++site->visits <= kMostStepsAtOneSite) narrate(session, *site, entry);
}

Release beginRelease(Address address, bool byRealloc) {
  Session* session = recording();
  if (session == nullptr || address == 0) return {};
  const bool byProgram = isProgramsDoing(*session);
  const bool isArray = std::exchange(thisThread.inArrayOperator, false);
  const Entry inside;
  std::string_view name;
  bool isLive = false;
  {
    const Lock lock;
    HeapBlock* block = session->heap.find(address);
    isLive = block != nullptr && block->address == address && !block->freed;
    name = nameOfCall(isLive ? block : nullptr, isArray, byRealloc);
    if (isLive && !(block->narrated && byProgram)) {
      const trace::CallId call = block->announced ? announceRelease(*session, address, name) : 0;
      markFreed(*session, *block);
      return {address, call};
    }
    const bool isWrong = !isLive && byProgram && isCertainlyNoLiveBlock(*session, address);
    if (!isLive && !(isWrong && takeOne(session->wrongReleases, kMostWrongReleases) && claimForFault(*session)))
      return {};
  }
  return recordRelease(*session, address, name, isLive);
}

void endRelease(const Release& release, bool succeeded) {
  if (release.call == 0 && (succeeded || release.address == 0)) return;
  const Entry inside;
  const Lock lock;
  if (HeapBlock* block = theSession->heap.find(release.address); block != nullptr && !succeeded) block->freed = false;
  if (release.call == 0) return;
  theSession->channel->send(succeeded ? trace::Result{release.call} : trace::Result{release.call, ENOMEM, "ENOMEM"});
}

std::optional<std::uint64_t> requestedSize(Address address) {
  Session* session = recording();
  if (session == nullptr) return std::nullopt;
  const Entry inside;
  const Lock lock;
  const HeapBlock* block = session->heap.find(address);
  if (block == nullptr || block->freed) return std::nullopt;
  return block->range().size;
}

}  // namespace memlane::record
