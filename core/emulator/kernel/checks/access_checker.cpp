// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/checks/access_checker.h"

#include "core/emulator/kernel/checks/access_log.h"
#include "core/emulator/kernel/run/thread_block.h"

namespace memlane::emulator::kernel {
namespace {

using Kind = trace::KernelFault::Kind;
using Origin = AccessSite::Origin;
using Storage = Region::Storage;

Address originOf(const Warp& warp, const AccessSite& site, unsigned lane) {
  switch (site.originKind) {
    case Origin::Unknown: return warp.read<Address>(site.address)[lane] + site.offset;
    case Origin::Frame: return kLocalWindow.address + warp.frame().localBase + site.variable.offset;
    default: return warp.read<Address>(site.origin)[lane];
  }
}

Region localRegion(std::uint64_t offset, std::uint64_t size, std::string_view name) {
  return {.bounds = {kLocalWindow.address + offset, size},
          .storage = Storage::Local,
          .kind = trace::MemoryKind::Local,
          .lasting = false,
          .name = name,
          .offset = offset};
}

bool isUsable(const std::optional<Region>& region, layout::Range range) {
  return region && !region->freed && ptx::isWithin(region->bounds, range.address, range.size);
}

bool isDistanceGiven(const Launch& launch, const Incident& incident, const Region& target) {
  return std::ranges::any_of(launch.kernel->parameters, [&](KernelParameter parameter) {
    return parameter.size == sizeof(Address) &&
           ptx::isDistanceTo(target.bounds, incident.pointer, incident.region.bounds,
                             loadAs<std::uint64_t>(&launch.arguments[parameter.offset]), incident.range.size);
  });
}

/// Whether a GPU lets an access pass that is outside `region`, and outside the pages of any block.
bool isTolerated(const Incident& incident, std::uint64_t sharedBytes) {
  constexpr std::uint64_t kMargin = 1024;
  const Region& region = incident.region;
  if (incident.kind != Kind::OutOfBounds) return false;
  const std::uint64_t fromMargin = incident.range.address - region.bounds.begin + kMargin;
  // A block's shared memory comes in units of 128 bytes after a reserved KiB, and the variable may be the first in it.
  if (region.storage == Storage::Shared) return fromMargin < kMargin + alignUp(sharedBytes - kReservedShared.size, 128);
  const bool unpaged = region.kind == trace::MemoryKind::Local || region.kind == trace::MemoryKind::Registered;
  return unpaged && fromMargin < region.bounds.size + 2 * kMargin;
}

}  // namespace

void Observations::absorb(Observations&& other) {
  servedRegions.merge(other.servedRegions);
  usedByAtomics.insert(usedByAtomics.end(), other.usedByAtomics.begin(), other.usedByAtomics.end());
  std::ranges::move(other.accesses, std::back_inserter(accesses));
}

AccessChecker::AccessChecker(Regions& regions) : regions_(regions) {}

std::optional<Region> AccessChecker::find(const Warp& warp, Address address) const {
  if (address - kLocalWindow.address < warp.frame().localEnd()) return localRegion(0, warp.frame().localEnd(), {});
  return regions_.find(address);
}

std::optional<Region> AccessChecker::homeOf(const Warp& warp, const AccessSite& site, Address origin) const {
  if (site.originKind != Origin::Frame) return find(warp, origin);
  return localRegion(origin - kLocalWindow.address, site.variable.size, site.variableName);
}

Incident AccessChecker::describe(const Warp& warp, const AccessSite& site, unsigned lane) {
  return {.thread = warp.thread(lane),
          .access = site.access,
          .range = {warp.read<Address>(site.address)[lane] + site.offset, site.size},
          .pointer = originOf(warp, site, lane)};
}

/// Where all of `lanes` go in their own local memory, if that is one place and a right one.
inline std::optional<std::uint64_t> AccessChecker::commonLocalOffset(const Warp& warp, const AccessSite& site,
                                                                     LaneMask lanes) const {
  const Frame& frame = warp.frame();
  if (site.originKind == Origin::Direct) return frame.localBase + site.variable.offset;
  const ptx::Bounds bounds = site.originKind == Origin::Frame
                                 ? ptx::Bounds{frame.localBase + site.variable.offset, site.variable.size}
                                 : ptx::Bounds{0, frame.localEnd()};
  const auto* addresses = warp.read<Address>(site.address);
  const std::uint64_t offset = addresses[firstLane(lanes)] + site.offset - kLocalWindow.address;
  if (!ptx::isWithin(bounds, offset, site.size) || ptx::isMisaligned(offset, site.size)) return std::nullopt;
  return tests_.matches(addresses, kAllAlike, lanes) ? std::optional(offset) : std::nullopt;
}

void AccessChecker::findPart(Warp& warp, const AccessSite& site, LaneMask lanes, AccessPart& part) {
  if (const std::optional<std::uint64_t> offset = commonLocalOffset(warp, site, lanes)) {
    direct_.offset = *offset;
    part = {&warp.localShape(), &direct_, warp.localMemory() + *offset, 0, lanes};
    return;
  }
  std::unique_ptr<Cached>& cached = cache_[site.number % kCachedSites];
  if (!cached) cached = std::make_unique<Cached>();
  if (cached->site != &site || !tryRegion(warp, site, *cached, true, lanes, part)) {
    findUncachedPart(warp, site, lanes, *cached, part);
  }
}

/// Takes those of `lanes` that rightly go to the candidate's region, provided that the first does.
bool AccessChecker::tryRegion(Warp& warp, const AccessSite& site, Cached& candidate, bool byOrigin, LaneMask lanes,
                              AccessPart& part) const {
  const Region& region = candidate.region;
  const ptx::Bounds& bounds = region.bounds;
  const unsigned lane = firstLane(lanes);
  const auto* addresses = warp.read<Address>(site.address);
  const Address address = addresses[lane] + site.offset;
  if (!ptx::isWithin(bounds, address, site.size)) return false;
  lanes &= tests_.within(addresses, site.offset - bounds.begin, bounds.size - site.size, site.offset, site.size);
  if (byOrigin && site.originIsPointer()) {
    lanes &= tests_.within(warp.read<Address>(site.origin), 0 - bounds.begin, bounds.size - 1, 0, 1);
  }
  if (!hasLane(lanes, lane)) return false;
  const std::uint64_t laneStride = region.storage == Storage::Local ? warp.localStride() : 0;
  candidate.shape.measure(addresses, lanes, site.size, laneStride);
  part = {&candidate.shape, &region, bytesOf(warp, region, 0), address - bounds.begin + lane * laneStride, lanes};
  return true;
}

void AccessChecker::findUncachedPart(Warp& warp, const AccessSite& site, LaneMask lanes, Cached& cached,
                                     AccessPart& part) {
  const unsigned lane = firstLane(lanes);
  const Address origin = originOf(warp, site, lane);
  const layout::Range range{warp.read<Address>(site.address)[lane] + site.offset, site.size};
  std::optional<Region> region = homeOf(warp, site, origin);
  // A pointer may stand outside every block, as one before the start or past the end does.
  const bool byOrigin = region && !region->freed;
  if (!byOrigin) region = find(warp, range.address);
  if (isUsable(region, range)) {
    const bool keep = byOrigin && region->lasting;
    Cached& kept = keep ? cached : passing_;
    kept.site = &site;
    kept.shape.lanes = 0;
    kept.region = *region;
    attachFootprint(kept.region);
    if (keep && site.originIsPointer()) observations_.servedRegions.emplace(site.root, region->bounds.begin);
    if (tryRegion(warp, site, kept, byOrigin, lanes, part)) return;
  }
  blame(warp, site, lane, part);
}

void AccessChecker::blame(Warp& warp, const AccessSite& site, unsigned lane, AccessPart& part) {
  Incident incident = describe(warp, site, lane);
  const Address address = incident.range.address;
  const std::optional<Region> target = find(warp, address);
  std::optional<Region> home = homeOf(warp, site, incident.pointer);
  const bool sure = home && (!site.originIsPointer() || incident.pointer == home->bounds.begin);
  if (const std::optional<Region> near = regions_.findNear(address);
      near && !sure && !isUsable(target, incident.range)) {
    home = near;
  }
  if (!home) home = target ? target : regions_.findNear(incident.pointer);

  incident.region = home.value_or(Region{});
  incident.kind = !home ? Kind::NoBlock : home->freed ? Kind::Freed : Kind::OutOfBounds;
  if (incident.kind == Kind::OutOfBounds && ptx::isMisaligned(address, site.size)) incident.kind = Kind::Misaligned;
  const bool landsInBlock = incident.kind != Kind::Misaligned && isUsable(target, incident.range);
  if (landsInBlock && site.originIsPointer() && !ptx::surelyStrayed(incident.pointer, home->bounds, target->bounds)) {
    incident.excuse = Incident::Excuse::PointerServesOnlyOthers;
    incident.root = site.root;
  }
  const bool intended = landsInBlock && isDistanceGiven(warp.block().grid().launch(), incident, *target);
  if (!intended) warp.block().report(warp, incident);

  if (landsInBlock && (target->storage == Storage::Block || incident.excuse != Incident::Excuse::None)) {
    passing_.region = *target;
    attachFootprint(passing_.region);
    if (tryRegion(warp, site, passing_, false, laneBit(lane), part)) {
      part.stray = true;
      return;
    }
  }
  part.lanes = laneBit(lane);
  land(incident, part);
}

void AccessChecker::land(const Incident& incident, AccessPart& part) {
  const bool misaligned = ptx::isMisaligned(incident.range.address, incident.range.size);
  const Lanes<Address> anywhere{};
  passing_.region = {};
  passing_.shape.measure(anywhere.data(), part.lanes, incident.range.size, 0);
  nowhere_ = {};
  std::uint8_t* landing = misaligned ? nullptr : regions_.memory().landing(incident.range.address);
  part = {&passing_.shape, &passing_.region, landing, 0, part.lanes, true};
  if (part.bytes != nullptr) return;
  part.bytes = nowhere_.data();
  if (failure_ != KernelError::None || isTolerated(incident, regions_.sharedBytes())) return;
  failure_ = incident.kind == Kind::Misaligned ? KernelError::MisalignedAddress : KernelError::IllegalAddress;
}

void AccessChecker::fail(Warp& warp) { warp.block().fail(std::exchange(failure_, KernelError::None)); }

void AccessChecker::checkPadding(Warp& warp, const AccessSite& site, const AccessPart& part) {
  const ptx::Bounds& bounds = part.region->bounds;
  bool suspect = false;
  part.forEachRun(
      [&](std::uint64_t offset, std::uint64_t count) { suspect |= offset % bounds.pitch + count > bounds.rowWidth; });
  if (!suspect) return;
  forEachLane(part.lanes, [&](unsigned lane) {
    if (!ptx::isInPadding(bounds, bounds.begin + part.offset(lane))) return;
    Incident incident = describe(warp, site, lane);
    incident.kind = Kind::Padding;
    incident.region = *part.region;
    incident.excuse = Incident::Excuse::WholeBlockAccessed;
    warp.block().report(warp, incident);
  });
}

void AccessChecker::log(Warp& warp, const AccessSite& site, const AccessPart& part) {
  --warp.accessesToLog();
  observations_.accesses.push_back(describeAccess(warp, site, part));
}

void AccessChecker::attachFootprint(Region& region) {
  if (region.storage != Storage::Block) return;
  Footprint*& known = footprints_[region.block];
  if (known == nullptr) known = &regions_.footprint(*region.block);
  region.footprint = known;
}

}  // namespace memlane::emulator::kernel
