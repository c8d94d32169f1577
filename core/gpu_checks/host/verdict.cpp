// SPDX-License-Identifier: MIT
#include "core/gpu_checks/host/verdict.h"

#include <cstring>
#include <set>

#include "core/trace/dimensions.h"

namespace memlane::gpu_checks {
namespace {

using Kind = trace::KernelFault::Kind;
using layout::Range;

constexpr std::size_t kMostFaults = 256;
constexpr std::uint32_t kWarpSize = 32;
/// Shared and constant memory have offsets for addresses. This keeps them apart from null and from real ones.
constexpr Address kVariableBase = 0x5000'0000;
constexpr Address kVariableSpacing = 0x10'0000;

trace::Access accessOf(Use use) {
  if (use == Use::Read) return trace::Access::Read;
  return use <= Use::Update ? trace::Access::Write : trace::Access::ReadWrite;
}

Kind kindOf(FaultKind kind) {
  constexpr Kind kKinds[] = {Kind::OutOfBounds, Kind::Misaligned, Kind::Freed,     Kind::NoBlock,   Kind::Assertion,
                             Kind::Trap,        Kind::Padding,    Kind::Unwritten, Kind::SharedRace};
  return kKinds[static_cast<std::size_t>(kind)];
}

class Judge {
 public:
  explicit Judge(const Evidence& evidence)
      : evidence_(evidence), launch_(evidence.launch), kernel_(*launch_.kernel), blocks_(launch_.table->blocks) {}

  /// A wild store of the program's may have hit the log.
  [[nodiscard]] bool isSound(const Fault& fault) const {
    const std::size_t homes = fault.space == Space::Shared ? kernel_.sharedVariables.size() : blocks_.size();
    return fault.site < kernel_.sites.size() && fault.kind <= FaultKind::Race && fault.home < homes &&
           fault.landing < blocks_.size() && fault.tally < Workspace::kTallies;
  }

  [[nodiscard]] bool isExcused(const Fault& fault) const {
    switch (fault.kind) {
      // The table lacks some memory that is rightly used, such as a kernel's own heap, which may be where a block was.
      case FaultKind::NoBlock:
        return evidence_.ending != Ending::IllegalAddress || (kernel_.usesHeap && fault.origin != 0);
      case FaultKind::Freed: return kernel_.usesHeap || !kernel_.unseen.empty();
      case FaultKind::Padding: return mayCoverBlock(fault);
      case FaultKind::OutOfBounds: return fault.landing != 0 && mayBeMeant(fault);
      default: return false;
    }
  }

  [[nodiscard]] trace::RawKernelFault describe(const Fault& fault) const {
    const Site& site = kernel_.sites[fault.site];
    trace::RawKernelFault raw{
        .fault = {.kind = kindOf(fault.kind),
                  .access = accessOf(site.use),
                  .range = {fault.address, fault.kind == FaultKind::Unwritten ? site.elementSize : site.size},
                  .thread = threadOf(fault.block, fault.thread),
                  .count = countOf(fault)},
        .chain = kernel_.places[site.place].chain};
    if (fault.space == Space::Global) {
      placeInBlock(fault, raw.fault);
    } else {
      placeInVariable(fault, raw.fault);
    }
    if (fault.kind == FaultKind::Assertion) raw.fault.variable = site.condition;
    if (fault.kind == FaultKind::Race) addRival(fault, raw);
    return raw;
  }

  [[nodiscard]] std::uint32_t lineOf(const Fault& fault) const {
    return kernel_.places[kernel_.sites[fault.site].place].line;
  }

 private:
  /// A kernel that treats a whole block as bytes means to cover its padding.
  [[nodiscard]] bool mayCoverBlock(const Fault& fault) const {
    if (!evidence_.effects) return true;
    const bool reads = kernel_.sites[fault.site].use == Use::Read;
    return std::ranges::count(reads ? evidence_.effects->read : evidence_.effects->written,
                              blocks_[fault.home].range()) > 0;
  }

  [[nodiscard]] bool mayBeMeant(const Fault& fault) const {
    const ptx::Bounds& home = blocks_[fault.home].bounds;
    const ptx::Bounds& other = blocks_[fault.landing].bounds;
    const Site& site = kernel_.sites[fault.site];
    for (const trace::Bytes& argument : launch_.shape.arguments) {
      std::uint64_t value = 0;
      if (argument.size() != sizeof value) continue;
      std::memcpy(&value, argument.data(), sizeof value);
      if (ptx::isDistanceTo(other, fault.origin, home, value, site.size)) return true;
    }
    if (ptx::surelyStrayed(fault.origin, home, other)) return false;
    const std::uint64_t key = servedKey(launch_.parameter.serial, site.root, fault.home);
    return evidence_.gpu.fetch<std::uint64_t>(launch_.parameter.workspace + offsetof(Workspace, served) +
                                              key % Workspace::kServed * sizeof key) != key;
  }

  /// Once a kernel has failed, only the count at the time of logging is known.
  [[nodiscard]] std::uint64_t countOf(const Fault& fault) const {
    const auto tally = evidence_.ending == Ending::Completed
                           ? evidence_.gpu.fetch<Tally>(launch_.parameter.workspace + fault.tally * sizeof(Tally))
                           : std::nullopt;
    return tally && tally->count >> Tally::kSerialShift == fault.launch ? tally->count & Tally::kLowBits : fault.count;
  }

  [[nodiscard]] trace::ThreadIndex threadOf(std::uint64_t block, std::uint32_t thread) const {
    return {coordinatesOf(block, launch_.shape.grid), coordinatesOf(thread, launch_.shape.block)};
  }

  void placeInBlock(const Fault& fault, trace::KernelFault& described) const {
    const BlockInfo& block = blocks_[fault.home];
    described.pointer = fault.kind == FaultKind::Unwritten ? block.bounds.begin : fault.origin;
    described.memory = block.kind;
    described.block = block.range();
    described.variable = block.name;
    if (fault.kind == FaultKind::Unwritten && ptx::isInPadding(block.bounds, fault.address))
      described.kind = Kind::Padding;
  }

  void placeInVariable(const Fault& fault, trace::KernelFault& described) const {
    const bool isShared = fault.space == Space::Shared;
    const Variable& variable = isShared ? kernel_.sharedVariables[fault.home] : kernel_.sites[fault.site].constant;
    described.memory = isShared ? trace::MemoryKind::Shared : trace::MemoryKind::Constant;
    described.variable = variable.name;
    described.dynamicShared = variable.size == 0;
    described.block = {kVariableBase + fault.home * kVariableSpacing,
                       described.dynamicShared ? launch_.shape.sharedBytes : variable.size};
    if (const auto known = std::ranges::find(blocks_, variable.name, &BlockInfo::name); known != blocks_.end())
      described.block = known->range();
    described.pointer = described.block.address;
    described.range.address = described.block.address + static_cast<std::int32_t>(fault.address);
  }

  void addRival(const Fault& fault, trace::RawKernelFault& raw) const {
    raw.fault.range.size = kernel_.sites[fault.site].elementSize;
    raw.fault.otherThread = threadOf(fault.block, fault.rival.thread);
    raw.fault.otherAccess = fault.rival.kind == Touch::Changed ? trace::Access::Write : trace::Access::ReadWrite;
    if (fault.rivalRead) raw.fault.otherAccess = trace::Access::Read;
    const auto place = std::ranges::find(kernel_.places, std::uint32_t{fault.rival.line}, &Place::line);
    if (fault.rival.line != Access::kOtherLines && place != kernel_.places.end()) raw.otherChain = place->chain;
  }

  const Evidence& evidence_;
  const CheckedLaunch& launch_;
  const Description& kernel_;
  const std::vector<BlockInfo>& blocks_;
};

/// A warp that does not wait at a barrier reads what another has yet to write.
bool followsFromRace(const Fault& fault, std::span<const Fault> all) {
  return fault.kind == FaultKind::Unwritten && fault.space == Space::Shared &&
         std::ranges::any_of(
             all, [&](const Fault& other) { return other.kind == FaultKind::Race && other.home == fault.home; });
}

}  // namespace

std::vector<trace::RawKernelFault> confirmFaults(std::vector<Fault> logged, const Evidence& evidence) {
  const Judge judge(evidence);
  std::erase_if(logged, [&](const Fault& fault) { return !judge.isSound(fault); });
  std::ranges::sort(logged, {}, [](const Fault& fault) {
    return std::tuple(fault.block, fault.thread / kWarpSize, fault.site, fault.thread);
  });
  std::vector<trace::RawKernelFault> confirmed;
  std::map<std::tuple<std::uint32_t, Address, Kind, trace::Access>, std::size_t> indices;
  std::set<std::uint32_t> tallies;
  for (const Fault& fault : logged) {
    if (confirmed.size() == kMostFaults || !tallies.insert(fault.tally).second) continue;
    if (followsFromRace(fault, logged) || judge.isExcused(fault)) continue;
    trace::RawKernelFault raw = judge.describe(fault);
    const trace::KernelFault& added = raw.fault;
    const auto [entry, isNew] =
        indices.try_emplace({judge.lineOf(fault), added.block.address, added.kind, added.access}, confirmed.size());
    if (isNew) {
      confirmed.push_back(std::move(raw));
    } else if (added.kind != Kind::Padding || fault.kind == FaultKind::Padding) {  // or it was counted as an access too
      confirmed[entry->second].fault.count += added.count;
    }
  }
  return confirmed;
}

}  // namespace memlane::gpu_checks
