// A kernel's load or store at an address that is not a multiple of its size.
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

Verdict onKernelFault(const Inquiry& launch, const KernelAccess& access) {
  if (access.fault.kind != FaultKind::Misaligned) return std::nullopt;
  const std::uint64_t size = access.fault.range.size;
  Claim claim(launch, access,
              fmt::format("{} {} {} at byte {} of {}, but the device needs an address that is a multiple of {}",
                          access.who(), verb(access.fault.access), sized(size),
                          access.fault.range.address - access.fault.block.address, access.name, size),
              fmt::format("cast to a wider type only where the offset is a multiple of {}: pad the rows or parts to "
                          "that, or go element by element",
                          size));
  claim.addNotes(originNotes(launch, access.target));
  claim.blames(access.fault.block);
  return claim;
}

}  // namespace

extern const Rule kMisalignedAccess{
    .name = "misaligned-access", .needs = Needs::KernelAccesses, .onKernelFault = onKernelFault};

}  // namespace memlane::rules
