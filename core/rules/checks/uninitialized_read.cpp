// Device bytes that nothing has written, used by a kernel or by the host after a copy.
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

/// Says what did get written of `target`, by which step, and from that what to do.
void addCause(Claim& claim, const Inquiry& inquiry, const Target& target, std::uint64_t elementSize) {
  if (target.block == nullptr) return;
  const Range block = target.block->range;
  claim.follows.push_back({Harm::Kind::Contents, block});
  claim.causes.push_back({Harm::Kind::Contents, block});
  const StepIndex writer = lastWriter(inquiry, block);
  if (writer == kNoStep) {
    claim.addNotes(originNotes(inquiry, target));
    return;
  }
  const std::vector<Range> gaps = inquiry.history().neverWritten(block, before(inquiry.index()));
  if (gaps.size() > 1 && std::ranges::all_of(gaps, [&](Range gap) { return gap.size < elementSize; })) {
    claim.finding.help = fmt::format("set every member of {}'s elements before it is used", target.name);
    claim.addNotes(
        {{inquiry.history().location(writer),
          fmt::format("after {}, only some members of its elements are written", inquiry.history().label(writer)),
          writer}});
    return;
  }
  std::uint64_t missing = 0;
  for (const Range gap : gaps) missing += gap.size;
  const std::uint64_t elements = (target.rows() != nullptr ? target.rows()->byteCount() : block.size) / elementSize;
  const std::uint64_t written = (block.size - missing) / elementSize;
  if (written >= elements) return;
  std::string message = fmt::format("after {}, only {} of the {} elements of {} are written",
                                    inquiry.history().label(writer), written, elements, target.name);
  claim.finding.help =
      fmt::format("write all of {} before it is used, or use only the part that is written", target.name);
  if (const auto* launch = inquiry.history().step(writer).as<trace::Launch>()) {
    const std::uint64_t threads = volume(launch->grid) * volume(launch->block);
    message += fmt::format("; it has {}", counted(threads, "thread"));
    if (threads == written) {
      claim.finding.help =
          "launch a thread for every element: round the number of blocks up, as in (n + threads - 1) / threads";
    } else if (written == volume(launch->block)) {
      claim.finding.help =
          "that is as many as one block has threads: give each block its own part, as in blockIdx.x * blockDim.x + "
          "threadIdx.x";
    } else if (threads >= elements && threads < 4 * elements) {  // about a thread for each element
      claim.finding.help += ": there are threads enough, so check their index, its test, and the grid's shape";
    }
  }
  claim.addNotes({{inquiry.history().location(writer), message, writer}});
}

/// A library may skip parts of an operand, such as one triangle, so only one that is wholly unwritten is certain.
Verdict libraryReadsUnwritten(const Inquiry& inquiry) {
  for (const Use& use : inquiry.uses()) {
    const Range span = use.region.span();
    if (use.access == Access::Write ||
        inquiry.history().neverWritten(span, before(inquiry.index())) != std::vector{span}) {
      continue;
    }
    Claim claim(inquiry,
                fmt::format("{} reads its {}, {}, which nothing has written", inquiry.callName(), use.role, use.name),
                fmt::format("new device memory holds leftovers: fill {} first", use.name));
    claim.finding.wrong = {use.region};
    claim.concerns(inquiry, use);
    addCause(claim, inquiry, use, std::max<std::uint64_t>(inquiry.type(use.element).size, 1));
    return claim;
  }
  return std::nullopt;
}

Verdict onStep(const Inquiry& inquiry) {
  if (inquiry.as<trace::LibraryCall>() != nullptr && inquiry.step().succeeded()) return libraryReadsUnwritten(inquiry);
  const auto* access = inquiry.as<trace::HostAccess>();
  if (access == nullptr || access->kind != trace::HostAccess::Kind::Unwritten) return std::nullopt;
  const Inquiry download(inquiry.program(), inquiry.history().stepOf(access->cause));
  if (download.uses().size() != 2 || download.step().failed()) return std::nullopt;
  const Use& source = download.uses().back();
  const auto field = inquiry.moment().fieldAt(access->range.address);
  // A load that spans several members copies a struct, and copying is no use.
  if (field && inquiry.type(field->type).size < access->range.size) return std::nullopt;
  const std::string name = field ? field->path : inquiry.targetOnLine(access->range.address).name;
  Claim claim(
      inquiry,
      fmt::format("the host uses {}, which was copied from a part of {} that nothing has written", name, source.name),
      fmt::format("have a kernel, a copy or a memset write {} before it is copied back", source.name));
  claim.addNotes(
      {{download.location(), fmt::format("{} is copied to {} here", source.name, download.uses().front().name),
        download.index()}});
  claim.finding.wrong = {{access->range.address, access->range.size}};
  claim.finding.subjects = {access->range.address, source.address};
  addCause(claim, download, source, std::max<std::uint64_t>(inquiry.type(source.element).size, 1));
  return claim;
}

Verdict onKernelFault(const Inquiry& launch, const KernelAccess& access) {
  if (access.fault.kind != FaultKind::Unwritten) return std::nullopt;
  const bool isShared = access.fault.memory == MemoryKind::Shared;
  Claim claim(
      launch, access, fmt::format("{} uses {}, which nothing has written", access.who(), access.element()),
      isShared
          ? fmt::format("shared memory starts with leftovers: have the threads set all of {}, then __syncthreads()",
                        access.name)
          : fmt::format("new device memory holds leftovers: fill {} with cudaMemcpy or cudaMemset first",
                        access.target.name));
  if (isShared) claim.follows.push_back({Harm::Kind::Contents, access.fault.block});
  addCause(claim, launch, access.target, access.elementSize);
  return claim;
}

}  // namespace

extern const Rule kUninitializedRead{
    .name = "uninitialized-read", .needs = Needs::KernelAccesses, .onStep = onStep, .onKernelFault = onKernelFault};

}  // namespace memlane::rules
