// A kernel that goes past the width of a pitched row, into its padding.
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

/// A kernel that sweeps a whole block, as a memset or a flat copy would, means to cover the padding too.
bool sweepsWholeBlock(const Inquiry& launch, const KernelAccess& access) {
  if (!launch.step().effects) return false;
  const Range block = access.fault.block;
  const auto covers = [&](const std::vector<Range>& ranges) {
    return std::ranges::any_of(ranges, [&](Range range) { return range.contains(block); });
  };
  const bool usesUnwritten = std::ranges::any_of(launch.step().faults, [&](const trace::KernelFault& fault) {
    return fault.kind == FaultKind::Unwritten && fault.block == block;
  });
  if (access.fault.access == Access::Write) return covers(launch.step().effects->written);
  const bool paddingIsSet = launch.history().neverWritten(access.fault.range, before(launch.index())).empty();
  const bool clonesIt =
      std::ranges::any_of(launch.step().effects->written, [&](Range range) { return range.size == block.size; });
  return covers(launch.step().effects->read) && !usesUnwritten && (paddingIsSet || clonesIt);
}

Verdict onKernelFault(const Inquiry& launch, const KernelAccess& access) {
  const Region* rows = access.target.rows();
  if (access.fault.kind != FaultKind::Padding || rows == nullptr || sweepsWholeBlock(launch, access)) {
    return std::nullopt;
  }
  const layout::Position at = rows->positionOf(access.fault.range.address);
  const std::uint64_t columns = rows->width / access.elementSize;
  Claim claim(
      launch, access,
      fmt::format("{} {} column {} in row {} of {}, which is padding: a row has {}", access.who(),
                  verb(access.fault.access), at.column / access.elementSize, at.row, access.name,
                  counted(columns, "element")),
      fmt::format("keep the column below {}; the pitch, {} bytes, is the distance between rows, not their length",
                  columns, rows->pitch));
  if (access.fault.access == Access::Write) claim.finding.severity = Severity::Warning;
  claim.addNotes(originNotes(launch, access.target));
  claim.blames(access.fault.block);
  return claim;
}

}  // namespace

extern const Rule kPaddingAccess{
    .name = "padding-access", .needs = Needs::KernelAccesses, .onKernelFault = onKernelFault};

}  // namespace memlane::rules
