// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/checks/access_checker.h"

#include "core/emulator/kernel/run/thread_block.h"

namespace memlane::emulator::kernel {
namespace {

using Kind = trace::KernelFault::Kind;
using Origin = AccessSite::Origin;
using Storage = Region::Storage;

constexpr std::size_t kCachedSites = 251;

/// Picks the lanes that are aligned and within bounds, and finds the runs among them; all lanes at once.
void survey(const AccessChecker::Survey& given, AccessPart& part) {
  const AccessChecker::Survey survey = given;
  const ptx::Bounds bounds{0, survey.regionSize};
  Lanes<std::uint64_t> offsets;
  std::uint64_t good = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    offsets[lane] = survey.addresses[lane] + survey.addressToOffset;
    const int tests = int{ptx::isWithin(bounds, offsets[lane], survey.size)} +
                      int{!ptx::isMisaligned(offsets[lane] + survey.regionBegin, survey.size)} +
                      int{survey.origins[lane] + survey.originToOffset < survey.regionSize};
    good |= kLaneBits<std::uint64_t>[lane] & (tests == 3 ? kAllLanes : 0);
  }
  part.lanes = good & survey.lanes;
  if (part.lanes == 0) return;
  if (survey.laneStride != 0) {
    for (unsigned lane = 0; lane < kWarpSize; ++lane) offsets[lane] += lane * survey.laneStride;
  }
  const std::uint64_t first = offsets[firstLane(part.lanes)];
  const std::uint64_t chosen = part.lanes;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    part.offsets[lane] = (kLaneBits<std::uint64_t>[lane] & chosen) != 0 ? offsets[lane] : first;
  }
  // Each lane is compared with the one before it; the masks of breaks and of repeats are gathered in one word.
  std::array<std::uint64_t, kWarpSize + 1> shifted;
  shifted[0] = part.offsets[0] - survey.size;
  std::memcpy(&shifted[1], &part.offsets, sizeof part.offsets);
  std::uint64_t steps = 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    const std::uint64_t step = part.offsets[lane] - shifted[lane];
    const std::uint64_t bit = kLaneBits<std::uint64_t>[lane];
    steps |= (step != survey.size ? bit : 0) | (step == 0 ? bit << kWarpSize : 0);
  }
  part.repeats = steps >> kWarpSize;
  part.breaks = steps & ~part.repeats;
}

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
}

AccessChecker::AccessChecker(Regions& regions)
    : regions_(regions), survey_(vectorised<survey>()), cache_(kCachedSites) {}

std::optional<Region> AccessChecker::find(const Warp& warp, Address address) const {
  if (address - kLocalWindow.address < warp.frame().localEnd()) return localRegion(0, warp.frame().localEnd(), {});
  return regions_.find(address);
}

std::optional<Region> AccessChecker::homeOf(const Warp& warp, const AccessSite& site, Address origin) const {
  if (site.originKind != Origin::Frame) return find(warp, origin);
  return localRegion(origin - kLocalWindow.address, site.variable.size, site.variableName);
}

std::uint8_t* AccessChecker::bytesOf(Warp& warp, const Region& region, unsigned lane) {
  if (region.storage == Storage::Shared) return warp.block().shared().bytes() + region.offset;
  if (region.storage == Storage::Local) return warp.localMemory() + region.offset + lane * warp.localStride();
  return region.bytes;
}

Incident AccessChecker::describe(const Warp& warp, const AccessSite& site, unsigned lane) {
  return {.thread = warp.thread(lane),
          .access = site.access,
          .range = {warp.read<Address>(site.address)[lane] + site.offset, site.size},
          .pointer = originOf(warp, site, lane)};
}

void AccessChecker::findPart(Warp& warp, const AccessSite& site, LaneMask lanes, AccessPart& part) {
  if (site.originKind == Origin::Direct) {
    direct_.offset = warp.frame().localBase + site.variable.offset;
    part = {warp.localOffsets(), &direct_, warp.localMemory() + direct_.offset, lanes, kAllLanes - 1, 0, false};
    return;
  }
  Cached& cached = cache_[reinterpret_cast<std::uintptr_t>(&site) / 16 % kCachedSites];
  if (cached.site != &site || !tryRegion(warp, site, cached.region, true, lanes, part)) {
    findUncachedPart(warp, site, lanes, cached, part);
  }
  if (part.region->bounds.pitch != 0 && !part.stray) checkPadding(warp, site, part);
}

/// Succeeds if the first of `lanes` is among those that rightly go to `region`.
bool AccessChecker::tryRegion(Warp& warp, const AccessSite& site, const Region& region, bool byOrigin, LaneMask lanes,
                              AccessPart& part) {
  byOrigin &= site.originKind == Origin::Value || site.originKind == Origin::Variable;
  const Address begin = region.bounds.begin;
  survey_({.addresses = warp.read<Address>(site.address),
           .origins = warp.read<Address>(byOrigin ? site.origin : site.address),
           .addressToOffset = site.offset - begin,
           .originToOffset = (byOrigin ? 0 : site.offset) - begin,
           .regionBegin = begin,
           .regionSize = region.bounds.size,
           .size = site.size,
           .laneStride = region.storage == Storage::Local ? warp.localStride() : 0,
           .lanes = lanes},
          part);
  part.region = &region;
  part.bytes = bytesOf(warp, region, 0);
  part.stray = false;
  return hasLane(part.lanes, firstLane(lanes));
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
    Region& kept = keep ? cached.region : passing_;
    kept = *region;
    attachFootprint(kept);
    if (keep) cached.site = &site;
    if (keep && site.originKind == Origin::Value) observations_.servedRegions.emplace(site.root, kept.bounds.begin);
    if (tryRegion(warp, site, kept, byOrigin, lanes, part)) return;
  }
  blame(warp, site, lane, part);
}

void AccessChecker::blame(Warp& warp, const AccessSite& site, unsigned lane, AccessPart& part) {
  Incident incident = describe(warp, site, lane);
  const Address address = incident.range.address;
  const std::optional<Region> target = find(warp, address);
  std::optional<Region> home = homeOf(warp, site, incident.pointer);
  const bool sure = home && (site.originKind != Origin::Value || incident.pointer == home->bounds.begin);
  if (const std::optional<Region> near = regions_.findNear(address);
      near && !sure && !isUsable(target, incident.range)) {
    home = near;
  }
  if (!home) home = target ? target : regions_.findNear(incident.pointer);

  incident.region = home.value_or(Region{});
  incident.kind = !home ? Kind::NoBlock : home->freed ? Kind::Freed : Kind::OutOfBounds;
  if (incident.kind == Kind::OutOfBounds && ptx::isMisaligned(address, site.size)) incident.kind = Kind::Misaligned;
  const bool landsInBlock = incident.kind != Kind::Misaligned && isUsable(target, incident.range);
  if (landsInBlock && site.originKind == Origin::Value &&
      !ptx::surelyStrayed(incident.pointer, home->bounds, target->bounds)) {
    incident.excuse = Incident::Excuse::PointerServesOnlyOthers;
    incident.root = site.root;
  }
  warp.block().report(warp, incident);

  if (landsInBlock && (target->storage == Storage::Block || incident.excuse != Incident::Excuse::None)) {
    passing_ = *target;
    attachFootprint(passing_);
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
  passing_ = {};
  nowhere_ = {};
  part.offsets = {};
  part.region = &passing_;
  part.bytes = misaligned ? nullptr : regions_.memory().landing(incident.range.address);
  part.breaks = 0;
  part.repeats = kAllLanes - 1;
  part.stray = true;
  if (part.bytes != nullptr) return;
  part.bytes = nowhere_.data();
  if (failure_ != KernelError::None || isTolerated(incident, regions_.sharedBytes())) return;
  failure_ = incident.kind == Kind::Misaligned ? KernelError::MisalignedAddress : KernelError::IllegalAddress;
}

void AccessChecker::fail(Warp& warp) { warp.block().fail(std::exchange(failure_, KernelError::None)); }

void AccessChecker::checkPadding(Warp& warp, const AccessSite& site, const AccessPart& part) {
  const ptx::Bounds& bounds = part.region->bounds;
  bool suspect = false;
  part.forEachRun(site.size, [&](std::uint64_t offset, std::uint64_t count) {
    suspect |= offset % bounds.pitch + count > bounds.rowWidth;
  });
  if (!suspect) return;
  forEachLane(part.lanes, [&](unsigned lane) {
    if (!ptx::isInPadding(bounds, bounds.begin + part.offsets[lane])) return;
    Incident incident = describe(warp, site, lane);
    incident.kind = Kind::Padding;
    incident.region = *part.region;
    incident.excuse = Incident::Excuse::WholeBlockAccessed;
    warp.block().report(warp, incident);
  });
}

void AccessChecker::attachFootprint(Region& region) {
  if (region.storage != Storage::Block) return;
  Footprint*& known = footprints_[region.block];
  if (known == nullptr) known = &regions_.footprint(*region.block);
  region.footprint = known;
}

}  // namespace memlane::emulator::kernel
