// SPDX-License-Identifier: MIT
// A CUDA call, from its start to the end of its work.
#include "core/record/call_effects.h"
#include "core/record/gpu.h"
#include "core/record/steps.h"

namespace memlane::record {
namespace {

constexpr std::size_t kMostWrittenRanges = 32;

OpenCall* findOpen(trace::CallId id) {
  const auto found = theSession->openCalls.find(id);
  return found == theSession->openCalls.end() ? nullptr : &found->second;
}

void endWork(OpenCall& call) {
  call.working = false;
  if (call.returned) theSession->openCalls.erase(call.id);
}

/// For the actions that do not say so themselves: a Free, and a Launch that stands for a copy of an unknown kind.
bool isBlocking(std::string_view name) {
  const auto has = [name](std::string_view part) { return name.find(part) != std::string_view::npos; };
  return !has("Launch") && !has("Async") && (has("Free") || has("Unregister") || has("Memcpy"));
}

/// The cheap test for trouble: whether the range leaves its block, or has none.
bool strays(Session& session, const Site& site, Range range) {
  if (range.size == 0 || range.address == 0) return false;
  if (const CudaBlock* block = session.blocks.find(range.address)) return !block->range.contains(range);
  if (const HeapBlock* block = session.heap.find(range.address)) return block->freed || !block->range().contains(range);
  const auto holds = [&](const trace::RawFrame& frame) { return between(frame.rsp, frame.base).contains(range); };
  return !session.executable.image.contains(range) && std::ranges::none_of(site.stack.frames, holds);
}

bool deservesCapture(Session& session, Site& site, const Footprint& footprint) {
  const bool troubled =
      std::ranges::any_of(footprint, [&](auto& each) { return strays(session, site, each.region.span()); });
  const bool forTrouble = troubled && session.budget.allowsTrouble(++site.troubles);
  return session.budget.allows(++site.visits) || forTrouble;
}

void readAndSend(Capture& capture, trace::CallId call, trace::Phase phase) {
  capture.readDevice();
  const Lock lock;
  capture.send(call, phase);
}

/// A call that failed changed nothing, so what was there before it can still be seen.
void captureLate(Session& session, OpenCall& call) {
  Capture capture(session, session.budget);
  for (const Touch& touch : call.footprint) capture.add(touch.region);
  capture.addHostState(*call.site);
  capture.send(call.id, trace::Phase::Before);
}

void captureReturn(Session& session, const OpenCall& call) {
  Capture capture(session, session.budget);
  capture.addStack(*call.site);
  if (std::holds_alternative<trace::Allocate>(call.action)) {
    for (const Touch& touch : call.footprint) capture.add(touch.region);
  }
  capture.send(call.id, trace::Phase::After);
}

}  // namespace

trace::CallId beginCall(std::string_view name, const trace::Action& given, trace::StreamId stream) {
  static std::atomic<trace::CallId> lastUnrecorded = std::numeric_limits<trace::CallId>::max() / 2;
  enterRuntime();
  if (theSession == nullptr) return ++lastUnrecorded;
  Session& session = *theSession;
  const Entry entry;
  if (!session.channel->isWriter()) {
    const Lock lock;
    if (!session.channel->claim()) return ++lastUnrecorded;
  }
  const trace::Action plain;
  const trace::Action& action = session.inheritedCuda ? plain : given;

  OpenCall call{.action = action, .stream = stream, .site = &currentSite(session), .working = isWork(action)};
  call.waits = isBlocking(name);
  call.createsStream = name.starts_with("cudaStreamCreate") || name.starts_with("cuStreamCreate");
  std::optional<Capture> capture;
  trace::CallId id = 0;
  {
    const Lock lock;
    session.usesCuda = true;
    call.footprint = footprintOf(action, session.blocks);
    if (session.privacy.follow(action, call.footprint, session.blocks)) {
      session.channel->send(
          trace::Remark{"A call read the program's environment, which traces never hold. From there "
                        "on, values that could derive from it were not recorded."});
    }
    call.captured = deservesCapture(session, *call.site, call.footprint);
    if (call.captured) capture.emplace(session, session.budget);
    id = call.id = writeStep(session, {name, action, stream}, call.site, call.footprint, capture ? &*capture : nullptr);
    applyStart(session, call);
    session.openCalls.emplace(id, std::move(call));
    if (capture) capture->send(id, trace::Phase::Before);
  }
  if (capture) readAndSend(*capture, id, trace::Phase::Before);
  return id;
}

void completeWork(trace::CallId call, std::span<const layout::Range> written) {
  Session* session = recording();
  if (session == nullptr) return;
  const Entry entry;
  std::optional<Capture> capture;
  std::optional<Download> download;
  {
    const Lock lock;
    OpenCall* open = findOpen(call);
    if (open == nullptr || !open->working) return;
    download = applyWork(*session, *open);
    if (open->captured) {
      capture.emplace(*session, session->budget);
      for (const Touch& touch : open->footprint) {
        if (touch.writes || !open->returned) capture->add(touch.region);
      }
      for (const Range& range : written.first(std::min(written.size(), kMostWrittenRanges))) {
        if (const CudaBlock* block = session->blocks.find(range.address)) capture->add(regionOf(block->range));
      }
    }
    endWork(*open);
  }
  if (capture) readAndSend(*capture, call, trace::Phase::After);
  if (download) markUnwritten(*session, *download);
}

void endCall(const trace::Result& result) {
  leaveRuntime();
  Session* session = recording();
  if (session == nullptr) return;
  const Entry entry;
  const Lock lock;
  OpenCall* call = findOpen(result.call);
  if (call == nullptr) return;
  if (result.status == 0) {
    applyResult(*session, *call, result);
  } else if (!call->captured && session->budget.allowsTrouble(++call->site->troubles)) {
    captureLate(*session, *call);
  }
  if (call->captured) captureReturn(*session, *call);
  session->channel->send(result);
  call->returned = true;
  if (!call->working || result.status != 0) endWork(*call);
}

bool wantsBytesAfter(trace::CallId call) {
  if (recording() == nullptr) return false;
  const Entry entry;
  const Lock lock;
  const OpenCall* open = findOpen(call);
  return open != nullptr && open->captured && open->working;
}

void abandonWork(trace::CallId call) {
  if (recording() == nullptr) return;
  const Entry entry;
  const Lock lock;
  OpenCall* open = findOpen(call);
  if (open == nullptr) return;
  theSession->recordedBlocks.forgetAll();
  endWork(*open);
}

}  // namespace memlane::record
