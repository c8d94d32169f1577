// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/checks/shared_memory.h"

#include "core/emulator/kernel/run/thread_block.h"

namespace memlane::emulator::kernel {
namespace {

using Use = SharedMemory::Use;

trace::Access accessOf(Use use) {
  if (use == Use::Read) return trace::Access::Read;
  return use == Use::Write ? trace::Access::Write : trace::Access::ReadWrite;
}

constexpr bool conflict(Use a, Use b) {
  if (a == Use::Write || b == Use::Write) return true;
  return (a == Use::Read && b == Use::Accumulate) || (a == Use::Accumulate && b == Use::Read);
}

}  // namespace

SharedMemory::SharedMemory(std::uint64_t size) : bytes_(size), written_(size), words_(size / kWord) {}

void SharedMemory::reset() {
  constexpr std::uint32_t kLateEpoch = 1U << 31U;
  std::ranges::fill(bytes_, 0);
  std::ranges::fill(written_, 0);
  taints_.clear();
  if (++epoch_ < kLateEpoch) return;
  std::ranges::fill(words_, Word{});
  epoch_ = 1;
}

inline bool SharedMemory::races(const Touch& earlier, const Touch& later) const {
  return earlier.epoch == epoch_ && earlier.thread / kWarpSize != later.thread / kWarpSize &&
         (earlier.bytes & later.bytes) != 0 && conflict(earlier.use, later.use);
}

template <Use kUse>
void SharedMemory::touchAll(Warp& warp, const AccessSite& site, const AccessPart& part, LaneMask lanes) {
  const std::uint32_t wordCount = (site.size + kWord - 1) / kWord;
  const std::uint32_t bytes = allBytes(std::min(site.size, kWord));
  forEachLane(lanes, [&](unsigned lane) {
    const std::uint64_t offset = part.region->offset + part.offset(lane);
    const Touch touch{epoch_, static_cast<std::uint16_t>(warp.thread(lane)),
                      static_cast<std::uint8_t>(bytes << (offset % kWord)), kUse, site.place};
    std::optional<Touch> rival;
    for (Word& word : std::span(words_).subspan(offset / kWord, wordCount)) {
      if (kUse != Use::Read && races(word.read, touch)) rival = word.read;
      if (races(word.write, touch)) rival = word.write;
      Touch& kept = kUse == Use::Read ? word.read : word.write;
      if (kept.epoch != epoch_ || kUse != Use::Read) kept = touch;
    }
    if (rival) report(warp, site, part, lane, *rival);
  });
}

bool SharedMemory::isSettled(const AccessPart& part) const {
  bool settled = true;
  part.forEachRun([&](std::uint64_t offset, std::uint64_t count) {
    const std::uint64_t first = part.region->offset + offset;
    for (std::uint64_t index = first / kWord; settled && index * kWord < first + count; ++index) {
      settled = words_[index].read.epoch == epoch_ && words_[index].write.epoch != epoch_;
    }
  });
  return settled;
}

void SharedMemory::touch(Warp& warp, const AccessSite& site, const AccessPart& part, LaneMask lanes, Use use) {
  switch (use) {
    case Use::Read: return touchAll<Use::Read>(warp, site, part, lanes);
    case Use::Write: return touchAll<Use::Write>(warp, site, part, lanes);
    case Use::Accumulate: return touchAll<Use::Accumulate>(warp, site, part, lanes);
    case Use::Refine: return touchAll<Use::Refine>(warp, site, part, lanes);
  }
}

void SharedMemory::rewrite(const AccessSite& site, const AccessPart& part, LaneMask lanes) {
  forEachLane(lanes, [&](unsigned lane) {
    const std::uint64_t first = (part.region->offset + part.offset(lane)) / kWord;
    for (Word& word : std::span(words_).subspan(first, (site.size + kWord - 1) / kWord)) word.write.epoch = 0;
  });
}

void SharedMemory::report(Warp& warp, const AccessSite& site, const AccessPart& part, unsigned lane,
                          const Touch& earlier) {
  if (site.place->inLibrary && earlier.place->inLibrary) return;
  Incident incident = AccessChecker::describe(warp, site, lane);
  incident.kind = trace::KernelFault::Kind::SharedRace;
  incident.region = *part.region;
  incident.otherAccess = accessOf(earlier.use);
  incident.otherThread = earlier.thread;
  incident.otherPlace = earlier.place;
  warp.block().report(warp, incident);
}

void SharedMemory::reportOverwritten(Warp& warp, const AccessSite& site, const AccessPart& part, LaneMask overwritten) {
  forEachLane(overwritten, [&](unsigned lane) {
    Touch winner{.use = Use::Write, .place = site.place};
    forEachLane(part.lanes, [&](unsigned other) {
      if (part.offset(other) == part.offset(lane)) winner.thread = warp.thread(other);
    });
    report(warp, site, part, lane, winner);
  });
}

std::uint32_t SharedMemory::unwrittenBytes(std::uint64_t offset, unsigned size) const {
  std::uint32_t bytes = 0;
  for (unsigned byte = 0; byte < size; ++byte) bytes |= written_[offset + byte] == 0 ? 1U << byte : 0;
  return bytes;
}

bool SharedMemory::anyUnwritten(const AccessPart& part) {
  bool any = false;
  part.forEachRun([&](std::uint64_t offset, std::uint64_t count) {
    any |= std::memchr(&written_[part.region->offset + offset], 0, count) != nullptr;
  });
  return any;
}

void SharedMemory::markWritten(const AccessPart& part) {
  part.forEachRun([&](std::uint64_t offset, std::uint64_t count) {
    std::memset(&written_[part.region->offset + offset], 1, count);
  });
}

}  // namespace memlane::emulator::kernel
