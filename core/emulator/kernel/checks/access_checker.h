// SPDX-License-Identifier: MIT
#pragma once

#include <set>
#include <unordered_map>

#include "core/emulator/kernel/checks/access.h"
#include "core/emulator/kernel/checks/fault_log.h"
#include "core/emulator/kernel/checks/regions.h"
#include "core/emulator/kernel/run/warp.h"

namespace memlane::emulator::kernel {

/// What is learnt during a launch and needed at its end.
struct Observations {
  std::set<std::pair<std::uint64_t, Address>> servedRegions;  ///< by root: those that were accessed within bounds
  /// Never written when an atomic used them. They stay so until the end, or it would matter which block came first.
  std::vector<layout::Range> usedByAtomics;
  std::vector<trace::WarpAccess> accesses;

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
      if (!repeats(warp, site, lanes, part)) findPart(warp, site, lanes, part);
      if (part.region->bounds.pitch != 0 && !part.stray) checkPadding(warp, site, part);
      if (warp.accessesToLog() > 0 && part.region->storage == Region::Storage::Block) [[unlikely]]
        log(warp, site, part);
      visit(part);
    }
    if (failure_ != KernelError::None) fail(warp);
  }

  /// The region that holds `address` for the running strand.
  [[nodiscard]] std::optional<Region> find(const Warp& warp, Address address) const;
  /// Where a lane's view of `region` starts.
  static std::uint8_t* bytesOf(Warp& warp, const Region& region, unsigned lane) {
    if (region.storage == Region::Storage::Shared) return warp.sharedMemory() + region.offset;
    if (region.storage == Region::Storage::Local) return warp.localMemory() + region.offset + lane * warp.localStride();
    return region.bytes;
  }
  /// An incident about one lane's access, whose kind and region the caller fills in.
  static Incident describe(const Warp& warp, const AccessSite& site, unsigned lane);

  Observations& observations() { return observations_; }

 private:
  static constexpr std::size_t kCachedSites = 1024;
  static constexpr Lanes<Address> kAllAlike{};

  struct Cached {
    AccessShape shape;
    const AccessSite* site = nullptr;
    Region region;
  };

  /// Succeeds if the access has the shape that it had last time, and is again within the same region.
  bool repeats(Warp& warp, const AccessSite& site, LaneMask lanes, AccessPart& part) const {
    const Cached* cached = cache_[site.number % kCachedSites].get();
    if (cached == nullptr || cached->site != &site || cached->shape.lanes != lanes) return false;
    const AccessShape& shape = cached->shape;
    const Region& region = cached->region;
    const auto* addresses = warp.read<Address>(site.address);
    const Address address = addresses[firstLane(lanes)] + site.offset;
    if (!ptx::isWithin(region.bounds, address + shape.extent.address, shape.extent.size)) return false;
    if (ptx::isMisaligned(address, site.size)) return false;
    // An origin that never changes was tested when the region was found.
    if (site.originKind == AccessSite::Origin::Value) {
      const auto* origins = warp.read<Address>(site.origin);
      if (!region.holds(origins[firstLane(lanes)]) || !tests_.matches(origins, kAllAlike, lanes)) return false;
    }
    part = {&shape, &region, bytesOf(warp, region, 0), address - region.bounds.begin, lanes};
    return tests_.matches(addresses, shape.offsets, lanes);
  }

  [[nodiscard]] std::optional<std::uint64_t> commonLocalOffset(const Warp& warp, const AccessSite& site,
                                                               LaneMask lanes) const;
  void findPart(Warp& warp, const AccessSite& site, LaneMask lanes, AccessPart& part);
  bool tryRegion(Warp& warp, const AccessSite& site, Cached& candidate, bool byOrigin, LaneMask lanes,
                 AccessPart& part) const;
  void findUncachedPart(Warp& warp, const AccessSite& site, LaneMask lanes, Cached& cached, AccessPart& part);
  [[nodiscard]] std::optional<Region> homeOf(const Warp& warp, const AccessSite& site, Address origin) const;
  void blame(Warp& warp, const AccessSite& site, unsigned lane, AccessPart& part);
  void land(const Incident& incident, AccessPart& part);
  static void checkPadding(Warp& warp, const AccessSite& site, const AccessPart& part);
  void log(Warp& warp, const AccessSite& site, const AccessPart& part);
  void attachFootprint(Region& region);
  [[noreturn]] void fail(Warp& warp);

  Regions& regions_;
  ShapeTests tests_ = shapeTests();
  std::array<std::unique_ptr<Cached>, kCachedSites> cache_;
  std::unordered_map<const Block*, Footprint*> footprints_;
  Cached passing_;  ///< for a part whose region is not worth keeping
  Region direct_{.storage = Region::Storage::Local};
  std::array<std::uint8_t, 64> nowhere_{};
  KernelError failure_ = KernelError::None;
  Observations observations_;
};

}  // namespace memlane::emulator::kernel
