// SPDX-License-Identifier: MIT
#include "core/emulator/kernel/checks/fault_log.h"

namespace memlane::emulator::kernel {
namespace {

std::uint64_t lineOf(std::span<const Place* const> callStack) {
  const auto own = std::ranges::find_if(callStack, [](const Place* place) { return place->userLine != 0; });
  return own != callStack.end() ? (*own)->userLine : callStack.front()->line;
}

}  // namespace

FaultLog::Fault& FaultLog::entryFor(const Incident& incident, std::uint64_t line) {
  // A table of pointers can lead one line into as many blocks as there are threads.
  constexpr std::size_t kMostKeptApart = 256;
  Key key{line, incident.region.bounds.begin, incident.kind, incident.access, incident.excuse, incident.root};
  if (faults_.size() >= kMostKeptApart && !indices_.contains(key)) std::get<1>(key) = 0;
  const auto [entry, isNew] = indices_.try_emplace(key, faults_.size());
  if (isNew) faults_.emplace_back();
  return faults_[entry->second];
}

void FaultLog::add(std::uint64_t block, const Incident& incident, std::span<const Place* const> callStack,
                   std::uint64_t count) {
  const std::uint64_t line = lineOf(callStack);
  Fault& fault = entryFor(incident, line);
  if (fault.count == 0 || incident.thread < fault.first.thread) {
    fault = {incident,   std::string(incident.region.name), block, {callStack.begin(), callStack.end()}, line,
             fault.count};
    fault.first.region.name = {};
  }
  fault.count += count;
}

void FaultLog::append(FaultLog&& later) {
  for (Fault& added : later.faults_) {
    Fault& fault = entryFor(added.first, added.line);
    if (fault.count == 0) {
      fault = std::move(added);
    } else {
      fault.count += added.count;
    }
  }
}

std::vector<trace::RawLocation> locationsOf(std::span<const Place* const> callStack) {
  std::vector<trace::RawLocation> chain;
  for (const Place* call : callStack) {
    for (const Place* place = call; place != nullptr; place = place->inlinedAt) {
      if (place->line != 0) chain.push_back({std::string(place->file), place->line, place->column});
    }
  }
  return chain;
}

}  // namespace memlane::emulator::kernel
