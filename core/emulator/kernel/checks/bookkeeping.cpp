// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/checks/bookkeeping.h"

#include "core/emulator/kernel/run/thread_block.h"

namespace memlane::emulator::kernel {
namespace {

using Kind = trace::KernelFault::Kind;
using Storage = Region::Storage;

/// Where an element lies in its block, in shared memory, or in the lane's local memory.
std::uint64_t offsetOf(const Warp& warp, const AccessPart& part, unsigned lane, Element element) {
  const std::uint64_t laneStart = part.region->storage == Storage::Local ? lane * warp.localStride() : 0;
  return part.region->offset + part.offset(lane) - laneStart + element.offset;
}

std::uint32_t unwrittenBytes(const Block& block, std::uint64_t offset, unsigned size) {
  if (block.written.covers(offset, size)) return 0;
  std::uint32_t bytes = 0;
  for (unsigned byte = 0; byte < size; ++byte) bytes |= block.written.covers(offset + byte, 1) ? 0 : 1U << byte;
  return bytes;
}

}  // namespace

bool noteRead(Warp& warp, const AccessSite& site, const AccessPart& part, bool ordered) {
  const Region& region = *part.region;
  if (region.storage == Storage::Block) {
    const WrittenBytes& written = region.block->written;
    const auto isNoNews = [&](std::uint64_t offset, std::uint64_t count) {
      return region.footprint->read.containsAll(offset, count) && written.covers(offset, count);
    };
    if (part.holdsThroughout(isNoNews)) return false;
    bool covered = true;
    part.forEachRun([&](std::uint64_t offset, std::uint64_t count) {
      region.footprint->read.insert(offset, count);
      covered &= written.covers(offset, count);
    });
    return !covered && !part.stray;
  }
  if (region.storage == Storage::Shared) {
    SharedMemory& shared = warp.block().shared();
    if (!ordered) shared.races().read(warp, site, part);
    return !shared.taints().empty() || (!site.place->inLibrary && shared.anyUnwritten(part));
  }
  return region.storage == Storage::Local && warp.tainted();
}

Taint taintAt(Warp& warp, const AccessSite& site, const AccessPart& part, unsigned lane, Element element) {
  const Region& region = *part.region;
  const std::uint64_t offset = offsetOf(warp, part, lane, element);
  if (region.storage == Storage::Local) return warp.localTaints(lane).load(offset, element.size);
  std::uint32_t bytes = 0;
  if (region.storage == Storage::Block) {
    bytes = unwrittenBytes(*region.block, offset, element.size);
  } else {
    SharedMemory& shared = warp.block().shared();
    bytes = site.place->inLibrary ? 0 : shared.unwrittenBytes(offset, element.size);
    if (bytes == 0) return shared.taints().load(offset, element.size);
  }
  if (bytes == 0) return {};
  Incident load = AccessChecker::describe(warp, site, lane);
  load.range = {load.range.address + element.offset, element.size};
  load.kind = ptx::isInPadding(region.bounds, load.range.address) ? Kind::Padding : Kind::Unwritten;
  load.region = region;
  return warp.block().taints().originate(warp, load, bytes);
}

void noteWrite(Warp& warp, const AccessPart& part) {
  const Region& region = *part.region;
  if (region.storage == Storage::Shared) warp.block().shared().markWritten(part);
  if (region.storage != Storage::Block) return;
  const auto isNoNews = [&](std::uint64_t offset, std::uint64_t count) {
    return region.footprint->written.containsAll(offset, count) && region.block->written.covers(offset, count);
  };
  if (part.holdsThroughout(isNoNews)) return;
  part.forEachRun([&](std::uint64_t offset, std::uint64_t count) {
    region.footprint->written.insert(offset, count);
    region.block->written.mark(offset, count);
  });
}

bool mayCarryTaints(Warp& warp, const AccessPart& part) {
  return warp.tainted() || (part.region->storage == Storage::Shared && !warp.block().shared().taints().empty());
}

void carryTaint(Warp& warp, const AccessPart& part, unsigned lane, Element element, Taint taint) {
  const Region& region = *part.region;
  const std::uint64_t offset = offsetOf(warp, part, lane, element);
  if (region.storage == Storage::Local) {
    warp.localTaints(lane).store(offset, element.size, taint);
  } else if (region.storage == Storage::Shared) {
    warp.block().shared().taints().store(offset, element.size, taint);
  } else if (taint.computed != 0) {
    warp.block().taints().use(taint);
  } else if (taint && region.storage == Storage::Block) {
    forEachLane(taint.bytes & allBytes(element.size),
                [&](unsigned byte) { region.block->written.unmark(offset + byte, 1); });
  }
}

void noteUpdate(Warp& warp, const AccessSite& site, const AccessPart& part) {
  const Region& region = *part.region;
  if (!noteRead(warp, site, part, true)) {
    noteWrite(warp, part);
    return;
  }
  const Element whole{0, site.size};
  forEachLane(part.lanes, [&](unsigned lane) { warp.block().taints().use(taintAt(warp, site, part, lane, whole)); });
  if (region.storage != Storage::Block) {
    noteWrite(warp, part);
    return;
  }
  std::vector<layout::Range>& used = warp.block().checker().observations().usedByAtomics;
  part.forEachRun([&](std::uint64_t offset, std::uint64_t count) {
    if (!region.footprint->written.containsAll(offset, count)) used.push_back({region.bounds.begin + offset, count});
    region.footprint->written.insert(offset, count);
  });
}

}  // namespace memlane::emulator::kernel
