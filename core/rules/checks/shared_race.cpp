// Two threads at the same shared bytes with no barrier between them.
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

/// Which of the two accesses came first here is chance, so the lines are taken in the order of the source.
std::string helpFor(const Inquiry& launch, const trace::KernelFault& fault) {
  const auto [first, last] = std::minmax(fault.location.line, fault.otherLocation.line);
  if (first == last) {
    return fault.access != Access::Read && fault.otherAccess != Access::Read
               ? "give each thread an element of its own, or use an atomic function such as atomicAdd"
               : "put __syncthreads() between one round's writes and the next one's reads; if threads update the same "
                 "element, use an atomic function";
  }
  constexpr std::uint32_t kFurthest = 1000;
  const Code& code = launch.program().code(fault.location.source);
  for (std::uint32_t line = first; line < last && line - first < kFurthest; ++line) {
    if (!code.mentions(line, "__syncthreads")) continue;
    return fmt::format(
        "the __syncthreads() on line {} does not keep them apart: in a loop, put another after line {}, "
        "before line {} runs again",
        line, last, first);
  }
  return fmt::format("put __syncthreads() between lines {} and {}, where every thread of the block reaches it", first,
                     last);
}

Verdict onKernelFault(const Inquiry& launch, const KernelAccess& access) {
  const trace::KernelFault& fault = access.fault;
  if (fault.kind != FaultKind::SharedRace) return std::nullopt;
  // With more threads than elements, rows run into each other; the fault at the array's end names that cause.
  const auto overrunsIt = [&](const trace::KernelFault& other) {
    return other.kind == FaultKind::OutOfBounds && other.block == fault.block &&
           volume(launch.as<trace::Launch>()->block) > fault.block.size / access.elementSize;
  };
  if (std::ranges::any_of(launch.step().faults, overrunsIt)) return std::nullopt;
  Claim claim(
      launch, access,
      fmt::format("{} {} {}, which thread {} {} with no __syncthreads() between them", access.who(), verb(fault.access),
                  access.element(), spelled(fault.otherThread.thread), verb(fault.otherAccess)),
      helpFor(launch, fault));
  claim.finding.notes.insert(claim.finding.notes.begin(),
                             {fault.otherLocation,
                              fmt::format("thread {} {} it here; which comes first differs from run to run on a GPU",
                                          spelled(fault.otherThread.thread), verb(fault.otherAccess)),
                              launch.index()});
  claim.causes = {{Harm::Kind::Contents, fault.block}};
  return claim;
}

}  // namespace

extern const Rule kSharedRace{.name = "shared-race", .needs = Needs::KernelAccesses, .onKernelFault = onKernelFault};

}  // namespace memlane::rules
