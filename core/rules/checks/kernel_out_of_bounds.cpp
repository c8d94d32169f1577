// A kernel that leaves the block or array that its pointer came from.
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

std::string helpFor(const Inquiry& launch, const KernelAccess& access, std::uint64_t elements) {
  const trace::Launch& action = *launch.as<trace::Launch>();
  if (access.fault.dynamicShared) {
    return "give the launch the size of its shared array in bytes, as the third value in <<<grid, block, bytes>>>";
  }
  if (access.fault.range.address < access.fault.block.address) {
    return "skip or clamp the index at the lower edge, before the access";
  }
  const std::uint64_t threads = volume(action.grid) * volume(action.block);
  if (access.fault.variable.empty() && threads > elements) {
    return fmt::format("{} threads run for {}: have each compare its index with the count, as in if (i < n)", threads,
                       counted(elements, "element"));
  }
  return fmt::format("keep the index below {}, or make {} larger", elements, access.target.name);
}

Verdict onKernelFault(const Inquiry& launch, const KernelAccess& access) {
  const trace::KernelFault& fault = access.fault;
  if (fault.kind != FaultKind::OutOfBounds) return std::nullopt;
  const std::uint64_t elements = fault.block.size / access.elementSize;
  std::string extent = fmt::format("{} has {}", access.name, counted(elements, "element"));
  if (fault.dynamicShared) {
    extent = fmt::format("the launch gives it {} of dynamic shared memory", sized(fault.block.size));
  } else if (fault.memory == MemoryKind::Shared) {
    extent = "the shared array " + extent;
  } else if (fault.variable.empty() && access.target.block != nullptr && !access.target.atStart()) {
    extent = fmt::format("its block ends after {}",
                         counted((fault.block.end() - access.target.address) / access.elementSize, "element"));
  }
  const bool below = fault.range.address < fault.block.address;
  Claim claim(launch, access,
              fmt::format("{} {} {}, {}", access.who(), verb(fault.access), access.element(),
                          below ? "before the start of its block" : "but " + extent),
              helpFor(launch, access, elements));
  if (fault.memory == MemoryKind::Shared || fault.memory == MemoryKind::Local) return claim;

  claim.addNotes(originNotes(launch, access.target));
  if (const Block* neighbour = launch.moment().blockAt(fault.range.address);
      neighbour != nullptr && neighbour != access.target.block && !neighbour->name.empty()) {
    claim.addNotes(
        {{access.location, fmt::format("the access lands in {}, so the GPU notices nothing", neighbour->name),
          launch.index()}});
    claim.finding.subjects.push_back(neighbour->range.address);
  }
  claim.blames(fault.block);
  return claim;
}

}  // namespace

extern const Rule kKernelOutOfBounds{
    .name = "kernel-out-of-bounds", .needs = Needs::KernelAccesses, .onKernelFault = onKernelFault};

}  // namespace memlane::rules
