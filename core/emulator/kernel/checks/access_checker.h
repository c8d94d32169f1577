// SPDX-License-Identifier: MIT
#pragma once

#include <set>
#include <unordered_map>

#include "core/emulator/kernel/checks/access.h"
#include "core/emulator/kernel/checks/fault_log.h"
#include "core/emulator/kernel/checks/regions.h"

namespace memlane::emulator::kernel {

/// What is learnt during a launch and needed at its end.
struct Observations {
  std::set<std::pair<std::uint64_t, Address>> servedRegions;  ///< by root: those that were accessed within bounds
  /// Never written when an atomic used them. They stay so until the end, or it would matter which block came first.
  std::vector<layout::Range> usedByAtomics;

  void absorb(Observations&& other);
};

/// Finds where each lane of an access goes, and reports those that go wrong. Each worker has its own.
class AccessChecker {
 public:
  explicit AccessChecker(Regions& regions);

  /// Calls `visit(const AccessPart&)` until all of `lanes` are covered. Lanes that stray go where they would on a GPU,
  /// or end the kernel.
  template <class Visit>
  void forEachPart(Warp& warp, const AccessSite& site, LaneMask lanes, Visit visit) {
    AccessPart part;
    for (; lanes != 0; lanes &= ~part.lanes) {
      findPart(warp, site, lanes, part);
      visit(part);
    }
    if (failure_ != KernelError::None) fail(warp);
  }

  /// The region that holds `address` for the running strand.
  [[nodiscard]] std::optional<Region> find(const Warp& warp, Address address) const;
  /// Where a lane's view of `region` starts.
  static std::uint8_t* bytesOf(Warp& warp, const Region& region, unsigned lane);
  /// An incident about one lane's access, whose kind and region the caller fills in.
  static Incident describe(const Warp& warp, const AccessSite& site, unsigned lane);

  Observations& observations() { return observations_; }

 private:
  struct Cached {
    AccessShape shape;
    const AccessSite* site = nullptr;
    Region region;
  };

  void findPart(Warp& warp, const AccessSite& site, LaneMask lanes, AccessPart& part);
  bool repeats(Warp& warp, const AccessSite& site, const Cached& cached, AccessPart& part) const;
  bool tryRegion(Warp& warp, const AccessSite& site, Cached& candidate, bool byOrigin, LaneMask lanes,
                 AccessPart& part) const;
  void findUncachedPart(Warp& warp, const AccessSite& site, LaneMask lanes, Cached& cached, AccessPart& part);
  [[nodiscard]] std::optional<Region> homeOf(const Warp& warp, const AccessSite& site, Address origin) const;
  void blame(Warp& warp, const AccessSite& site, unsigned lane, AccessPart& part);
  void land(const Incident& incident, AccessPart& part);
  static void checkPadding(Warp& warp, const AccessSite& site, const AccessPart& part);
  void attachFootprint(Region& region);
  [[noreturn]] void fail(Warp& warp);

  Regions& regions_;
  ShapeTests tests_ = shapeTests();
  std::vector<std::unique_ptr<Cached>> cache_;
  std::unordered_map<const Block*, Footprint*> footprints_;
  Cached passing_;  ///< for a part whose region is not worth keeping
  Region direct_{.storage = Region::Storage::Local};
  std::array<std::uint8_t, 64> nowhere_{};
  KernelError failure_ = KernelError::None;
  Observations observations_;
};

}  // namespace memlane::emulator::kernel
