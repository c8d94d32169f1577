// Two threads at the same shared bytes with no barrier between them.
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

Verdict onKernelFault(const Inquiry& launch, const KernelAccess& access) {
  const trace::KernelFault& fault = access.fault;
  if (fault.kind != FaultKind::SharedRace) return std::nullopt;
  // With more threads than elements, rows run into each other; the fault at the array's end names that cause.
  const auto overrunsIt = [&](const trace::KernelFault& other) {
    return other.kind == FaultKind::OutOfBounds && other.block == fault.block &&
           volume(launch.as<trace::Launch>()->block) > fault.block.size / access.elementSize;
  };
  if (std::ranges::any_of(launch.step().faults, overrunsIt)) return std::nullopt;
  const bool bothWrite = fault.access != Access::Read && fault.otherAccess != Access::Read;
  const bool oneLine = fault.location.line == fault.otherLocation.line;
  Claim claim(
      launch, access,
      fmt::format("{} {} {}, which thread {} {} with no __syncthreads() between them", access.who(), verb(fault.access),
                  access.element(), spelled(fault.otherThread.thread), verb(fault.otherAccess)),
      oneLine ? std::string(bothWrite
                                ? "give each thread an element of its own, or use an atomic function such as atomicAdd"
                                : "put __syncthreads() between one round's writes and the next one's reads; if threads "
                                  "update the same element, use an atomic function")
              : fmt::format(
                    "put __syncthreads() after line {}, where every thread of the block reaches it before line {} runs",
                    fault.otherLocation.line, fault.location.line));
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
