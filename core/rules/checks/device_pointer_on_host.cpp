// The device's memory read or written by host code.
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

Claim about(const Inquiry& inquiry, const Target& target, std::string message, std::string help) {
  Claim claim(inquiry, std::move(message), std::move(help));
  claim.finding.wrong = {{target.address, std::max<std::uint64_t>(inquiry.type(target.element).size, 1)}};
  claim.concerns(inquiry, target);
  claim.addNotes(originNotes(inquiry, target));
  return claim;
}

Verdict onCrash(const Inquiry& inquiry, const trace::Crash& crash) {
  const Target target = inquiry.targetOnLine(crash.address);
  if (!crash.addressKnown || !target.onDevice()) return std::nullopt;
  const std::string& function = inquiry.history().stack(inquiry.index()).library;
  const std::string library = function.substr(0, function.find("::_"));
  Claim claim =
      about(inquiry, target,
            fmt::format("{} points to device memory, which the host cannot reach, and {} {} it", target.name,
                        library.empty() ? "this line" : library, verb(crash.access)),
            crash.access == Access::Read
                ? "copy the data to host memory with cudaMemcpy and read that, or allocate with cudaMallocManaged"
                : "fill host memory and send it with cudaMemcpy, or allocate with cudaMallocManaged");
  if (target.block->allocation != nullptr) claim.follows.push_back({Harm::Kind::Block, target.block->range});
  // A download that brought a device pointer along did nothing wrong in itself.
  const StepIndex writer =
      target.holder != nullptr ? lastWriter(inquiry, {target.holder->location, sizeof(Address)}) : kNoStep;
  if (inquiry.history().step(writer).as<trace::Copy>() != nullptr) {
    claim.addNotes({{inquiry.history().location(writer),
                     fmt::format("this copy put the device's address in {}", target.name), writer}});
  }
  return claim;
}

Verdict onStep(const Inquiry& inquiry) {
  if (const auto* crash = inquiry.as<trace::Crash>()) return onCrash(inquiry, *crash);
  if (const auto* request = inquiry.as<trace::Allocate>();
      request != nullptr && request->holder != 0 && !inquiry.step().succeeded()) {
    const Target target = inquiry.targetOnLine(request->holder);
    if (!target.onDevice()) return std::nullopt;
    return about(inquiry, target,
                 fmt::format("{} runs on the host, and cannot store its result in {}, which points to device memory",
                             inquiry.callName(), target.name),
                 "allocate into a pointer on the host, then send that pointer to the device with cudaMemcpy");
  }
  if (inquiry.as<trace::LibraryCall>() == nullptr) return std::nullopt;
  for (const Use& use : inquiry.uses()) {
    if (use.expected != Side::Host || !use.onDevice()) continue;
    return about(
        inquiry, use,
        fmt::format("{} uses its {} on the host, but {} is in device memory", inquiry.callName(), use.role, use.name),
        "pass the address of a host variable, or set the library's pointer mode to device");
  }
  return std::nullopt;
}

}  // namespace

extern const Rule kDevicePointerOnHost{.name = "device-pointer-on-host", .onStep = onStep};

}  // namespace memlane::rules
