// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/checks/verdict.h"

#include "core/emulator/kernel/run/grid.h"

namespace memlane::emulator::kernel {
namespace {

using Kind = trace::KernelFault::Kind;

bool isExcused(const Incident& incident, const Observations& observations, const Regions& regions) {
  switch (incident.excuse) {
    case Incident::Excuse::None: break;
    case Incident::Excuse::PointerServesOnlyOthers:
      return !observations.servedRegions.contains({incident.root, incident.region.bounds.begin});
    case Incident::Excuse::WholeBlockAccessed:
      return regions.wasWhollyAccessed(*incident.region.block, incident.access);
  }
  return false;
}

/// A warp that does not wait at a barrier reads what another has yet to write.
bool followsFromRace(const Incident& incident, const FaultLog& log) {
  return incident.kind == Kind::Unwritten && std::ranges::any_of(log.faults(), [&](const FaultLog::Fault& other) {
           return other.first.kind == Kind::SharedRace &&
                  other.first.region.bounds.begin == incident.region.bounds.begin;
         });
}

trace::RawKernelFault describe(const FaultLog::Fault& fault, const Launch& launch) {
  const Incident& incident = fault.first;
  const trace::Dim3 block = coordinatesOf(fault.block, launch.grid);
  trace::RawKernelFault raw{.fault = {.kind = incident.kind,
                                      .access = incident.access,
                                      .range = incident.range,
                                      .pointer = incident.pointer,
                                      .memory = incident.region.kind,
                                      .block = incident.region.range(),
                                      .variable = fault.name,
                                      .dynamicShared = incident.region.isDynamicShared(),
                                      .thread = {block, coordinatesOf(incident.thread, launch.block)},
                                      .count = fault.count},
                            .chain = locationsOf(fault.callStack)};
  if (incident.otherPlace != nullptr) {
    raw.fault.otherAccess = incident.otherAccess;
    raw.fault.otherThread = {block, coordinatesOf(incident.otherThread, launch.block)};
    raw.otherChain = locationsOf({&incident.otherPlace, 1});
  }
  return raw;
}

}  // namespace

std::vector<trace::RawKernelFault> confirmFaults(const FaultLog& log, const Observations& observations,
                                                 const Regions& regions, const Launch& launch) {
  std::vector<trace::RawKernelFault> confirmed;
  std::map<std::tuple<std::uint64_t, Address, Kind, trace::Access>, std::size_t> indices;
  for (const FaultLog::Fault& fault : log.faults()) {
    const Incident& incident = fault.first;
    if (isExcused(incident, observations, regions) || followsFromRace(incident, log)) continue;
    const auto [entry, isNew] = indices.try_emplace(
        {fault.line, incident.region.bounds.begin, incident.kind, incident.access}, confirmed.size());
    if (isNew) {
      confirmed.push_back(describe(fault, launch));
      continue;
    }
    // A read of padding is logged once as an access, and again if its value is used.
    std::uint64_t& count = confirmed[entry->second].fault.count;
    count = incident.kind == Kind::Padding ? std::max(count, fault.count) : count + fault.count;
  }
  return confirmed;
}

}  // namespace memlane::emulator::kernel
