// SPDX-License-Identifier: MIT
#pragma once

#include "core/emulator/kernel/checks/access.h"
#include "core/emulator/kernel/checks/taint.h"

namespace memlane::emulator::kernel {

/// A thread block's shared memory, with who touched each word since the threads last synchronised.
///
/// Warps run one after another between barriers, so two accesses by different warps with no barrier between them are
/// seen in one order or the other whatever a GPU would do. Lanes of a warp are taken to run in step.
class SharedMemory {
 public:
  enum class Use : std::uint8_t {
    Read,
    Write,
    Accumulate,  ///< an atomic add or the like, whose total is wrong if it is read too early
    Refine,      ///< an atomic min, max, and or or, which programs rightly peek at
  };

  explicit SharedMemory(std::uint64_t size);
  void reset();

  [[nodiscard]] std::uint8_t* bytes() { return bytes_.data(); }
  TaintMemory& taints() { return taints_; }

  /// All accesses so far come before all that follow.
  void synchronize() { ++epoch_; }

  /// Whether each word has been read already since the threads last synchronised, and none has been written.
  [[nodiscard]] bool isSettled(const AccessPart& part) const;
  /// Reports the races of `lanes`, and remembers their accesses.
  void touch(Warp& warp, const AccessSite& site, const AccessPart& part, LaneMask lanes, Use use);
  /// These lanes store the value that is there already, so it no longer matters whether they wait for its writer.
  void rewrite(const AccessSite& site, const AccessPart& part, LaneMask lanes);
  /// Reports that lanes of one store have overwritten each other.
  static void reportOverwritten(Warp& warp, const AccessSite& site, const AccessPart& part, LaneMask overwritten);

  /// A bit for each of up to 8 bytes.
  [[nodiscard]] std::uint32_t unwrittenBytes(std::uint64_t offset, unsigned size) const;
  [[nodiscard]] bool anyUnwritten(const AccessPart& part);
  void markWritten(const AccessPart& part);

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

  template <Use kUse>
  void touchAll(Warp& warp, const AccessSite& site, const AccessPart& part, LaneMask lanes);
  [[nodiscard]] bool races(const Touch& earlier, const Touch& later) const;
  static void report(Warp& warp, const AccessSite& site, const AccessPart& part, unsigned lane, const Touch& earlier);

  std::vector<std::uint8_t> bytes_;
  std::vector<std::uint8_t> written_;
  std::vector<Word> words_;
  TaintMemory taints_;
  std::uint32_t epoch_ = 1;
};

}  // namespace memlane::emulator::kernel
