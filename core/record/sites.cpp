// SPDX-License-Identifier: MIT
#include "core/record/sites.h"

#include <array>
#include <climits>
#include <cstdlib>

#include "core/record/guarded.h"

namespace memlane::record {
namespace {

constexpr std::size_t kMostTrails = 64;
constexpr std::uint64_t kFrameMemory = 512;
constexpr std::size_t kMostFramesWithMemory = 16;

bool isInNvidiaLibrary(Address pc) {
  constexpr std::array kNames{"libcublas", "libcusolver", "libcusparse", "libcufft",
                              "libcurand", "libcudnn",    "libnccl"};
  const std::string_view path = moduleAt(pc).value_or(Module{}).path;
  const std::string_view file = path.substr(path.rfind('/') + 1);
  return std::ranges::any_of(kNames, [&](const char* name) { return file.starts_with(name); });
}

}  // namespace

Site* Sites::recall(Address rsp) {
  const auto found = trails_.find(rsp);
  if (found == trails_.end()) return nullptr;
  Site* site = nullptr;
  const auto inPlace = [](const auto& slot) { return *pointerTo<Address>(slot.first) == slot.second; };
  survives([&] {
    for (const Trail& trail : found->second) {
      if (!std::ranges::all_of(trail.returnAddresses, inPlace)) continue;
      site = trail.site;
      return;
    }
  });
  return site;
}

Site& Sites::intern(const std::vector<WalkedFrame>& walked, Address rsp) {
  std::vector<WalkedFrame> kept = walked;
  std::erase_if(kept, [this](const WalkedFrame& each) { return executable_.recorder.contains(each.frame.pc); });
  std::vector<Address> key;
  for (const auto& [frame, function] : kept) key.insert(key.end(), {frame.pc, frame.rsp, frame.base});

  const auto [entry, isNew] = sites_.try_emplace(std::move(key));
  Site& site = entry->second;
  if (isNew) {
    for (const WalkedFrame& each : kept) {
      site.stack.frames.push_back(each.frame);
      const Code& code = codeOf(each);
      site.hasGrownFrame |= code.mayHaveGrown;
      site.isInsideLibrary |= code.isLibrary;
    }
  }
  if (rsp != 0) remember(walked, rsp, site);
  return site;
}

const Sites::Code& Sites::codeOf(const WalkedFrame& walked) {
  const Address pc = walked.frame.pc;
  const auto [entry, isNew] = code_.try_emplace(pc);
  if (isNew) entry->second = {executable_.image.contains(pc) && mayHaveGrown(walked), isInNvidiaLibrary(pc)};
  return entry->second;
}

void Sites::remember(const std::vector<WalkedFrame>& walked, Address rsp, Site& site) {
  Trail trail{{}, &site};
  for (const auto& [frame, function] : walked) {
    if (frame.rsp > rsp) trail.returnAddresses.emplace_back(frame.rsp - kWord, frame.pc + 1);
  }
  // A walk that stopped short says nothing of the callers that another may find.
  if (trail.returnAddresses.empty() || walked.back().frame.base == 0) return;
  std::vector<Trail>& trails = trails_[rsp];
  if (trails.size() == kMostTrails) trails.pop_back();
  trails.insert(trails.begin(), std::move(trail));
}

trace::StackId Sites::publish(Site& site, bool refresh, bool withMemory) {
  trace::RawStack& stack = site.stack;
  if (stack.id != 0 && !(refresh && site.hasGrownFrame)) return stack.id;
  auto memory = withMemory ? frameMemory(site) : decltype(stack.memory){};
  if (stack.id != 0 && memory == stack.memory) return stack.id;

  for (const trace::RawFrame& frame : stack.frames) sendModuleOf(frame.pc);
  stack.id = ++lastId_;
  stack.memory = std::move(memory);
  channel_.send(stack);
  if (!site.hasGrownFrame) stack.memory = {};
  return stack.id;
}

void Sites::forgetVisits() {
  for (auto& [frames, site] : sites_) site.visits = site.troubles = 0;
}

void Sites::forgetStacksSent() {
  for (auto& [frames, site] : sites_) site.stack.id = 0;
  lastId_ = 0;
}

void Sites::sendModuleOf(Address pc) {
  const auto module = moduleAt(pc);
  if (!module || executable_.image.contains(pc) || !sentModules_.insert(module->range.address).second) return;
  std::array<char, PATH_MAX> path{};
  channel_.send(trace::RawModule{realpath(module->path, path.data()) != nullptr ? path.data() : module->path,
                                 module->bias, false});
}

std::vector<std::pair<Address, trace::Bytes>> Sites::frameMemory(const Site& site) const {
  std::vector<std::pair<Address, trace::Bytes>> memory;
  for (const trace::RawFrame& frame : site.stack.frames) {
    if (frame.base == 0 || !executable_.image.contains(frame.pc) || memory.size() == kMostFramesWithMemory) continue;
    const Address first = frame.base - kFrameMemory;
    memory.emplace_back(first, readHost({first, kFrameMemory}));
  }
  return memory;
}

}  // namespace memlane::record
