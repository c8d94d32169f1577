// SPDX-License-Identifier: MIT
#pragma once

#include <vector>

#include "core/emulator/kernel/checks/access.h"

namespace memlane::emulator::kernel {

/// Finds accesses to a block's shared memory by different warps with no synchronisation between them.
///
/// Warps run one after another between barriers, so two such accesses are seen in one order or the other whatever a GPU
/// would do. Lanes of a warp are taken to run in step.
class RaceDetector {
 public:
  enum class Use : std::uint8_t {
    Read,
    Write,
    Accumulate,  ///< an atomic add or the like, whose total is wrong if it is read too early
    Refine,      ///< an atomic min, max, and or or, which programs rightly peek at
  };

  explicit RaceDetector(std::uint64_t size);

  /// All accesses so far come before all that follow.
  void synchronize();

  void read(Warp& warp, const AccessSite& site, const AccessPart& part);
  /// Lanes that are not `changing` store the value that is there already, so it no longer matters who came first.
  void write(Warp& warp, const AccessSite& site, const AccessPart& part, LaneMask changing);
  void update(Warp& warp, const AccessSite& site, const AccessPart& part, Use use);
  /// Lanes of one store have overwritten each other.
  static void reportOverwritten(Warp& warp, const AccessSite& site, const AccessPart& part, LaneMask overwritten);

 private:
  static constexpr unsigned kWord = 4;

  struct Touch {
    std::uint32_t epoch = 0;
    std::uint16_t thread = 0;
    std::uint8_t bytes = 0;
    Use use = Use::Read;
    const Place* place = nullptr;
  };
  struct Word {
    Touch write;  ///< the latest
    Touch read;   ///< the first: if later ones are by other warps, those are the ones still to write
  };
  /// A bit for each of 64 words, set if it may have been accessed so.
  struct Summary {
    std::uint64_t read = 0;
    std::uint64_t written = 0;
    std::uint64_t readByOthers = 0;  ///< than the latest warp
    std::uint64_t writtenByOthers = 0;
  };
  /// An access that the summary showed to be safe. Most are forgotten at the next barrier, and never entered.
  struct Deferred {
    const AccessSite* site;
    std::array<std::uint32_t, 2>
        halves;  ///< where each starts; if it is irregular, the first is an index in scattered_
    AccessShape::Halves form;
    LaneMask lanes;
    std::uint16_t warp;
    Use use;
  };
  enum class Finding : std::uint8_t { Known, Safe, Doubtful };

  template <Use kUse>
  Finding summarize(const Warp& warp, const AccessPart& part);
  void switchTo(unsigned warp);
  bool defer(const Warp& warp, const AccessSite& site, const AccessPart& part, LaneMask lanes, Use use);
  void enterDeferred();
  void examine(Warp& warp, const AccessSite& site, const AccessPart& part, LaneMask lanes, Use use);
  /// Remembers one thread's access, and returns an earlier one that it races with, if any.
  std::optional<Touch> enter(const AccessSite& site, std::uint64_t offset, unsigned thread, Use use);
  static void report(Warp& warp, const AccessSite& site, const AccessPart& part, unsigned lane, const Touch& earlier);

  std::vector<Word> words_;
  std::vector<Summary> summaries_;
  std::vector<Deferred> deferred_;
  std::vector<std::array<std::uint32_t, kWarpSize>> scattered_;
  std::optional<unsigned> latestWarp_;
  std::uint32_t epoch_ = 1;
};

}  // namespace memlane::emulator::kernel
