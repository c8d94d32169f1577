// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/checks/race_detector.h"

#include "core/emulator/kernel/run/thread_block.h"

namespace memlane::emulator::kernel {
namespace {

using Use = RaceDetector::Use;
using Halves = AccessShape::Halves;

constexpr unsigned kHalf = kWarpSize / 2;

trace::Access accessOf(Use use) {
  if (use == Use::Read) return trace::Access::Read;
  return use == Use::Write ? trace::Access::Write : trace::Access::ReadWrite;
}

constexpr bool conflict(Use a, Use b) {
  if (a == Use::Write || b == Use::Write) return true;
  return (a == Use::Read && b == Use::Accumulate) || (a == Use::Accumulate && b == Use::Read);
}

}  // namespace

RaceDetector::RaceDetector(std::uint64_t size) : words_(size / kWord), summaries_(words_.size() / 64 + 1) {}

void RaceDetector::synchronize() {
  if (!latestWarp_) return;
  latestWarp_.reset();
  deferred_.clear();
  scattered_.clear();
  std::ranges::fill(summaries_, Summary{});
  if (++epoch_ != 0) return;
  std::ranges::fill(words_, Word{});
  epoch_ = 1;
}

void RaceDetector::switchTo(unsigned warp) {
  if (!std::exchange(latestWarp_, warp)) return;
  for (Summary& summary : summaries_) {
    summary.readByOthers = summary.read;
    summary.writtenByOthers = summary.written;
  }
}

template <Use kUse>
[[gnu::always_inline]] inline RaceDetector::Finding RaceDetector::summarize(const Warp& warp, const AccessPart& part) {
  if (latestWarp_ != warp.index()) switchTo(warp.index());
  std::uint64_t contested = 0;
  std::uint64_t fresh = 0;
  const auto cover = [&](std::uint64_t offset, std::uint64_t count) {
    const std::uint64_t start = part.region->offset + offset;
    forEachWord(start / kWord, (start + count - 1) / kWord - start / kWord + 1,
                [&](std::uint64_t index, std::uint64_t bits) {
                  Summary& summary = summaries_[index];
                  std::uint64_t& own = kUse == Use::Read ? summary.read : summary.written;
                  contested |= bits & (summary.writtenByOthers | (kUse == Use::Read ? 0 : summary.readByOthers));
                  fresh |= bits & ~own;
                  own |= bits;
                });
  };
  part.forEachRun(cover);
  if (contested != 0) return Finding::Doubtful;
  return fresh != 0 ? Finding::Safe : Finding::Known;
}

inline bool RaceDetector::defer(const Warp& warp, const AccessSite& site, const AccessPart& part, LaneMask lanes,
                                Use use) {
  constexpr std::size_t kMostDeferred = 8192;
  if (deferred_.size() == kMostDeferred) return false;
  const auto start = [&](unsigned lane) { return static_cast<std::uint32_t>(part.region->offset + part.offset(lane)); };
  deferred_.push_back(
      {&site, {start(0), start(kHalf)}, part.shape->halves, lanes, static_cast<std::uint16_t>(warp.index()), use});
  if (part.shape->halves != Halves::Irregular) return true;
  deferred_.back().halves[0] = scattered_.size();
  std::array<std::uint32_t, kWarpSize> starts;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) starts[lane] = start(lane);
  scattered_.push_back(starts);
  return true;
}

void RaceDetector::read(Warp& warp, const AccessSite& site, const AccessPart& part) {
  const Finding finding = summarize<Use::Read>(warp, part);
  if (finding == Finding::Known) return;
  const LaneMask distinct = part.lanes & ~(part.shape->repeats & part.lanes << 1U);
  if (finding == Finding::Doubtful || !defer(warp, site, part, distinct, Use::Read)) {
    examine(warp, site, part, distinct, Use::Read);
  }
}

void RaceDetector::write(Warp& warp, const AccessSite& site, const AccessPart& part, LaneMask changing) {
  const bool doubtful = summarize<Use::Write>(warp, part) == Finding::Doubtful;
  if (!doubtful && defer(warp, site, part, changing, Use::Write)) return;
  examine(warp, site, part, changing, Use::Write);
  forEachLane(doubtful ? part.lanes & ~changing : 0, [&](unsigned lane) {
    const std::uint64_t first = (part.region->offset + part.offset(lane)) / kWord;
    for (Word& word : std::span(words_).subspan(first, (site.size + kWord - 1) / kWord)) word.write.epoch = 0;
  });
}

void RaceDetector::update(Warp& warp, const AccessSite& site, const AccessPart& part, Use use) {
  summarize<Use::Write>(warp, part);
  examine(warp, site, part, part.lanes, use);
}

[[gnu::always_inline]] inline std::optional<RaceDetector::Touch> RaceDetector::enter(const AccessSite& site,
                                                                                     std::uint64_t offset,
                                                                                     unsigned thread, Use use) {
  const auto bytes = static_cast<std::uint8_t>(allBytes(std::min(site.size, kWord)) << (offset % kWord));
  const auto races = [&](const Touch& earlier) {
    return earlier.epoch == epoch_ && earlier.thread / kWarpSize != thread / kWarpSize &&
           (earlier.bytes & bytes) != 0 && conflict(earlier.use, use);
  };
  std::optional<Touch> rival;
  for (std::uint64_t index = offset / kWord; index * kWord < offset + site.size; ++index) {
    Word& word = words_[index];
    if (use != Use::Read && races(word.read)) rival = word.read;
    if (races(word.write)) rival = word.write;
    Touch& kept = use == Use::Read ? word.read : word.write;
    if (kept.epoch != epoch_ || use != Use::Read) {
      kept = {epoch_, static_cast<std::uint16_t>(thread), bytes, use, site.place};
    }
  }
  return rival;
}

void RaceDetector::enterDeferred() {
  for (const Deferred& access : deferred_) {
    const std::uint32_t step = access.form == Halves::Contiguous ? access.site->size : 0;
    forEachLane(access.lanes, [&](unsigned lane) {
      const std::uint32_t offset = access.form == Halves::Irregular ? scattered_[access.halves[0]][lane]
                                                                    : access.halves[lane / kHalf] + lane % kHalf * step;
      enter(*access.site, offset, access.warp * kWarpSize + lane, access.use);
    });
  }
  deferred_.clear();
  scattered_.clear();
}

void RaceDetector::examine(Warp& warp, const AccessSite& site, const AccessPart& part, LaneMask lanes, Use use) {
  enterDeferred();
  for (; lanes != 0; lanes &= lanes - 1) {
    const unsigned lane = firstLane(lanes);
    const std::optional<Touch> rival = enter(site, part.region->offset + part.offset(lane), warp.thread(lane), use);
    if (rival) report(warp, site, part, lane, *rival);
  }
}

void RaceDetector::report(Warp& warp, const AccessSite& site, const AccessPart& part, unsigned lane,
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

void RaceDetector::reportOverwritten(Warp& warp, const AccessSite& site, const AccessPart& part, LaneMask overwritten) {
  forEachLane(overwritten, [&](unsigned lane) {
    Touch winner{.use = Use::Write, .place = site.place};
    forEachLane(part.lanes, [&](unsigned other) {
      if (part.offset(other) == part.offset(lane)) winner.thread = warp.thread(other);
    });
    report(warp, site, part, lane, winner);
  });
}

}  // namespace memlane::emulator::kernel
