// SPDX-License-Identifier: MIT
#include "core/record/call_effects.h"

#include "core/record/guarded.h"
#include "core/record/host_access.h"

namespace memlane::record {
namespace {

constexpr std::size_t kMostHolders = 4096;
constexpr std::size_t kMostUnwrittenRuns = 4096;
constexpr std::uint64_t kSmallUpload = 64;

bool isShared(const Session& session, const Region& region) {
  const CudaBlock* block = session.blocks.find(region.address);
  return block != nullptr && block->shared();
}

/// Pointers are never sampled, and a loop that fills a table on the device uploads them one by one.
void sendUploadedPointers(Session& session, const OpenCall& call) {
  const Region& destination = call.footprint[0].region;
  const Region& source = call.footprint[1].region;
  if (call.captured || source.rowCount() != 1 || source.width > kSmallUpload || source.width < kWord) return;
  if (session.blocks.find(source.address) != nullptr || session.blocks.find(destination.address) == nullptr) return;
  if (session.privacy.deviceIsTainted() || session.budget.exhausted()) return;
  trace::Bytes bytes = readHost(source.span());
  bool holdsPointer = false;
  forEachWord(0, bytes,
              [&](Address word, Address /*offset*/) { holdsPointer |= session.blocks.find(word) != nullptr; });
  if (!holdsPointer) return;
  session.budget.spend(kSmallUpload);
  session.channel->send(trace::RawBytes{call.id, trace::Phase::After, destination.address, std::move(bytes)});
}

void forgetWhatIsWritten(Session& session, const OpenCall& call) {
  if (std::holds_alternative<trace::Launch>(call.action)) session.recordedBlocks.forgetAll();
  for (const Touch& touch : call.footprint) {
    if (!touch.writes) continue;
    const Range span = touch.region.span();
    if (!session.unwritten.empty()) session.unwritten.forget(span);
    const CudaBlock* block = session.blocks.find(span.address);
    if (block != nullptr && block->range.contains(span)) {
      session.recordedBlocks.forget(block->range.address);
    } else if (!session.blocks.overlapping(span).empty()) {
      session.recordedBlocks.forgetAll();
    }
  }
}

struct ApplyResult {
  Session& session;
  const OpenCall& call;
  const trace::Result& result;

  void enqueue(bool blocks) const {
    session.ordering.enqueue(call.id, call.stream);
    if (blocks) {
      session.ordering.waitForStream(call.stream);
      return;
    }
    for (const Touch& touch : call.footprint) {
      if (!session.executable.reportsAccesses || !isShared(session, touch.region)) continue;
      watchPending(session, {call.id, call.stream, touch.region, touch.writes});
    }
  }

  void operator()(const trace::Allocate& allocate) const {
    CudaBlock block = allocatedBlock(allocate, result);
    block.since = session.lastCall;
    session.blocks.add(block);
    if (session.executable.reportsAccesses && block.range.address != 0) watchEnd(block);
    if (session.holders.size() < kMostHolders) session.holders.insert(allocate.holder);
  }
  void operator()(const trace::Free& free) const {
    if (call.waits) session.ordering.waitForDevice();
    session.recordedBlocks.forget(free.address);
    const CudaBlock* block = session.blocks.find(free.address);
    if (block == nullptr || block->since >= call.id) return;  // another thread has been given its place already
    watchFreed(session, *block);
    session.blocks.remove(free.address);
  }
  void operator()(const trace::Copy& copy) const {
    const CudaBlock* destination = session.blocks.find(call.footprint[0].region.address);
    const CudaBlock* source = session.blocks.find(call.footprint[1].region.address);
    // A copy to pageable memory, or within the host, waits even if it is asked not to.
    const bool toPageable = destination == nullptr && !copy.toSymbol;
    const bool withinHost = destination != nullptr && trace::isHost(destination->kind) && !copy.fromSymbol &&
                            (source == nullptr || trace::isHost(source->kind));
    enqueue(!copy.async || toPageable || withinHost);
    sendUploadedPointers(session, call);
  }
  void operator()(const trace::Fill& fill) const { enqueue(!fill.async && isShared(session, fill.destination)); }
  void operator()(const trace::Launch& /*launch*/) const { enqueue(call.waits || call.site->isInsideLibrary); }
  // Some library calls wait for their result, and which do depends on settings that are not recorded.
  void operator()(const trace::LibraryCall& /*call*/) const { enqueue(true); }
  void operator()(const trace::Order& order) const {
    session.ordering.apply(call.id, call.stream, order);
    if (order.kind != trace::Order::Kind::Reset) return;
    unwatchPending(session, kEverywhere);
    session.blocks.reset();
    session.recordedBlocks.forgetAll();
  }
  void operator()(const trace::OtherCall& other) const {
    constexpr std::uint64_t kNonBlocking = 1;
    if (call.createsStream) {
      session.ordering.setNonBlocking(result.address, other.arguments.size() > 1 && other.arguments[1] == kNonBlocking);
    }
  }
  template <class Other>
  void operator()(const Other& /*action*/) const {}
};

/// Calls `visit` with the parts of the destination that the source's `range` was copied to.
template <class Visit>
void forEachCopyOf(Range range, const Download& download, const Visit& visit) {
  const Region& source = download.source;
  const layout::Position start = source.positionOf(range.address);
  for (std::uint64_t index = (start.slice * source.height) + std::min(start.row, source.height - 1);
       index < source.rowCount() && source.row(index).address < range.end(); ++index) {
    const Range row = source.row(index);
    const Range part = row.intersection(range);
    if (part.size > 0 &&
        !visit(Range{download.destination.row(index).address + (part.address - row.address), part.size}))
      return;
  }
}

}  // namespace

void applyStart(Session& session, const OpenCall& call) {
  const auto* order = std::get_if<trace::Order>(&call.action);
  if (order == nullptr || order->kind != trace::Order::Kind::HostFunction) return;
  session.ordering.apply(call.id, call.stream, *order);
}

void applyResult(Session& session, const OpenCall& call, const trace::Result& result) {
  std::visit(ApplyResult{session, call, result}, call.action);
}

std::optional<Download> applyWork(Session& session, const OpenCall& call) {
  forgetWhatIsWritten(session, call);
  if (!session.executable.isUsersOwn || !std::holds_alternative<trace::Copy>(call.action)) return std::nullopt;
  const Download download{call.id, call.site, call.footprint[0].region, call.footprint[1].region};
  const CudaBlock* source = session.blocks.find(download.source.address);
  if (source == nullptr || source->kind != MemoryKind::Device || !source->range.contains(download.source.span())) {
    return std::nullopt;
  }
  // The compiler reports no store to a global by its name, so globals are not watched.
  const Address address = download.destination.address;
  const CudaBlock* block = session.blocks.find(address);
  const bool isWatched = block != nullptr ? block->kind == MemoryKind::Pinned
                                          : session.heap.find(address) != nullptr || thisThread.stack.contains(address);
  return isWatched && !download.source.empty() ? std::optional(download) : std::nullopt;
}

void markUnwritten(Session& session, const Download& download) {
  if (session.device == nullptr) return;
  std::vector<Range> ranges;
  session.device->unwritten(download.source.span(), [&ranges](Range range) {
    if (ranges.size() < kMostUnwrittenRuns) ranges.push_back(range);
  });
  if (ranges.empty()) return;
  const Lock lock;
  std::size_t runs = 0;
  for (const Range& range : ranges) {
    forEachCopyOf(range, download, [&](Range copied) {
      watch(session.unwritten.add(copied, download.call, download.site->stack.frames));
      return ++runs < kMostUnwrittenRuns;
    });
    if (runs >= kMostUnwrittenRuns) return;
  }
}

}  // namespace memlane::record
