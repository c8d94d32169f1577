// SPDX-License-Identifier: MIT
#include "core/record/steps.h"

#include "core/record/allocator.h"

namespace memlane::record {
namespace {

constexpr std::size_t kNewestHeapBlocks = 32;

void announceWhatIsNamed(Session& session, const trace::Action& action, const Footprint& footprint) {
  for (const Touch& touch : footprint) announceAt(session, touch.region.address);
  if (const auto* launch = std::get_if<trace::Launch>(&action)) {
    for (const trace::Bytes& argument : launch->arguments) {
      forEachWord(0, argument, [&](Address word, Address /*offset*/) { announceAt(session, word); });
    }
  }
}

trace::CallId writeCall(Session& session, const Step& step, trace::StackId stack) {
  if (!thisThread.number) thisThread.number = session.threads++;
  const trace::CallId id = ++session.lastCall;
  session.channel->send(trace::Call{id, std::string(step.name), stack, *thisThread.number, step.stream, step.action});
  return id;
}

}  // namespace

trace::CallId writeStep(Session& session, const Step& step, Site* site, const Footprint& footprint, Capture* capture) {
  announceWhatIsNamed(session, step.action, footprint);
  if (site == nullptr) return writeCall(session, step, 0);
  if (capture != nullptr) {
    for (const Touch& touch : footprint) capture->add(touch.region);
    capture->addHostState(*site);
  }
  const bool withMemory = !session.privacy.hostIsTainted() && (capture != nullptr || site->hasGrownFrame);
  return writeCall(session, step, session.sites.publish(*site, capture != nullptr, withMemory));
}

trace::CallId writeHostStep(Session& session, const Step& step, Site& site, Budget& budget, bool captured) {
  Capture capture(session, budget);
  const Footprint footprint = footprintOf(step.action, session.blocks);
  const trace::CallId id = writeStep(session, step, &site, footprint, captured ? &capture : nullptr);
  capture.send(id, trace::Phase::Before);
  return id;
}

void announce(Session& session, HeapBlock& block) {
  if (block.announced) return;
  noteAnnounced(session, block);
  const trace::Action allocate = trace::Allocate{MemoryKind::Heap, 0, block.size};
  const trace::CallId id = writeCall(session, {nameOfAllocation(block.function), allocate}, 0);
  session.channel->send(trace::Result{.call = id, .address = block.address});
  if (!block.freed) return;
  const trace::Action free = trace::Free{MemoryKind::Heap, block.address};
  session.channel->send(trace::Result{writeCall(session, {nameOfRelease(block.function), free}, 0)});
}

void announceAt(Session& session, Address address) {
  HeapBlock* block = session.heap.atOrBefore(address);
  if (block == nullptr || address > block->range().end()) return;
  // The memory of a large block goes back to the system when it is freed, and may be anything by now.
  if (!block->freed || isInMainHeap(address)) announce(session, *block);
}

void noteAnnounced(Session& session, HeapBlock& block) {
  block.announced = true;
  if (session.newestHeapBlocks.size() == kNewestHeapBlocks) session.newestHeapBlocks.pop_front();
  session.newestHeapBlocks.push_back(block.range().address);
}

std::string_view nameOfAllocation(HeapFunction function) {
  switch (function) {
    case HeapFunction::Calloc: return "calloc";
    case HeapFunction::Realloc: return "realloc";
    case HeapFunction::Aligned: return "aligned_alloc";
    case HeapFunction::New: return "new";
    case HeapFunction::NewArray: return "new[]";
    default: return "malloc";
  }
}

std::string_view nameOfRelease(HeapFunction function) {
  switch (function) {
    case HeapFunction::New: return "delete";
    case HeapFunction::NewArray: return "delete[]";
    default: return "free";
  }
}

}  // namespace memlane::record
