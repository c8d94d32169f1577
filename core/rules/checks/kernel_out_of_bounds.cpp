// A kernel that leaves the block or array that its pointer came from.
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

/// A later copy that takes the block to reach as far as the kernel did shows that the allocation is what is wrong.
std::optional<std::string> helpFromLaterCopy(const Inquiry& launch, const KernelAccess& access) {
  constexpr StepIndex kFurthest = 256;
  const replay::History& history = launch.history();
  for (StepIndex later = launch.index(); later < history.stepCount() && later - launch.index() < kFurthest; ++later) {
    const auto* copy = history.step(later).as<trace::Copy>();
    const Range read = copy != nullptr ? copy->source.span() : Range();
    if (read.address != access.fault.block.address || !read.contains(access.fault.range)) continue;
    if (history.allocationAt(read.address, before(later)) != access.target.allocation()) break;
    return fmt::format("the kernel and the later copy both take {} to be larger than it is: allocate {} for it",
                       access.target.name, sized(read.size));
  }
  return std::nullopt;
}

/// For a launch along x in which each thread takes the element of its own number.
std::string helpForSurplusThreads(const trace::Launch& launch, const KernelAccess& access, std::uint64_t elements) {
  const std::uint64_t threads = volume(launch.grid) * volume(launch.block);
  if (!passesNumber(launch, elements) && passesNumber(launch, access.fault.block.size)) {
    return fmt::format("the launch passes {}, the size of {} in bytes: give the kernel the number of elements, {}",
                       access.fault.block.size, access.target.name, elements);
  }
  if (access.fault.count == 1 && threads > elements + 1) {
    return fmt::format(
        "one thread too many passes the test of its index: the last element is {}, so compare with <, "
        "not <=",
        elements - 1);
  }
  return fmt::format("{} threads run for {}: have each compare its index with the count first, as in if (i < n)",
                     threads, counted(elements, "element"));
}

std::string helpFor(const Inquiry& launch, const KernelAccess& access, std::uint64_t elements) {
  const trace::Launch& action = *launch.as<trace::Launch>();
  const trace::KernelFault& fault = access.fault;
  if (fault.dynamicShared) {
    return "give the launch the size of its shared array in bytes, as the third value in <<<grid, block, bytes>>>";
  }
  if (fault.range.address < fault.block.address) return "skip or clamp the index at the lower edge, before the access";
  if (const auto index = (fault.range.address - fault.block.address) / access.elementSize;
      index <= UINT32_MAX && index > UINT32_MAX - elements && elements <= INT32_MAX) {
    return fmt::format("the index is {} taken as unsigned, as threadIdx and blockIdx are: skip the lower edge first",
                       static_cast<std::int32_t>(index));
  }
  if (fault.memory == MemoryKind::Shared && volume(action.block) > elements) {
    return fmt::format("a block has {} threads for {}: launch smaller blocks, test the index, or make {} larger",
                       volume(action.block), counted(elements, "element"), access.name);
  }
  if (fault.variable.empty()) {
    if (auto help = helpFromLaterCopy(launch, access)) return *help;
    if (volume(action.grid) * volume(action.block) != std::uint64_t{action.grid.x} * action.block.x) {
      return fmt::format(
          "keep the index below {}: test both the row and the column against their limits, and multiply "
          "the row by the length of a row of {}",
          elements, access.name);
    }
    const std::uint64_t thread = (std::uint64_t{fault.thread.block.x} * action.block.x) + fault.thread.thread.x;
    if (thread == elements) return helpForSurplusThreads(action, access, elements);
  }
  return fmt::format("keep the index below {}, or make {} larger", elements, access.target.name);
}

/// The host has added an offset that takes the pointer clean out of its block.
Claim startsOutside(const Inquiry& launch, const KernelAccess& access) {
  const Range block = access.target.block->range;
  Claim claim(
      launch, access,
      fmt::format("{} {} through {}, which points to byte {} of a block of {}", access.who(), verb(access.fault.access),
                  access.name, static_cast<std::int64_t>(access.target.address - block.address), sized(block.size)),
      fmt::format("check the offset that is added to {}: it counts elements, not bytes", access.target.name));
  claim.addNotes(originNotes(launch, access.target));
  claim.blames(block);
  return claim;
}

Verdict onKernelFault(const Inquiry& launch, const KernelAccess& access) {
  const trace::KernelFault& fault = access.fault;
  if (fault.kind == FaultKind::NoBlock && access.target.block != nullptr) return startsOutside(launch, access);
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
