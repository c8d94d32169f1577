// Rows looked for at another distance than the one that they lie apart, or a pitched call's sizes in the wrong unit.
#include "core/rules/evidence/miscount.h"
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

/// How the rows of a side really lie, where its allocation or its type says so.
std::optional<Region> trueRows(const Inquiry& inquiry, const Use& use) {
  if (use.rows() != nullptr) return use.block->kind == MemoryKind::Array ? std::nullopt : std::optional(*use.rows());
  if (use.block == nullptr) return std::nullopt;
  const trace::Type& whole = inquiry.type(use.block->type);
  const trace::Type& row = use.block->variable != nullptr ? inquiry.type(whole.target) : whole;
  if (whole.kind != TypeKind::Array || row.kind != TypeKind::Array || row.size == 0) return std::nullopt;
  return Region{use.block->range.address, row.size, use.block->range.size / row.size, 1, row.size};
}

Claim about(const Inquiry& inquiry, const Use& use, std::string message, std::string help) {
  Claim claim(inquiry, std::move(message), std::move(help));
  claim.finding.wrong = {use.overruns() ? use.excess() : use.region};
  claim.concerns(inquiry, use);
  if (use.overruns() && inquiry.step().succeeded()) {
    claim.addNotes({{inquiry.location(),
                     fmt::format("the copy {} as far as {} past the end of {}", verb(use.access),
                                 sized(use.region.span().end() - use.block->range.end()), use.name),
                     inquiry.index()}});
  }
  for (const Use& each : inquiry.uses()) {
    if (&each != &use) claim.concerns(inquiry, each);
    claim.addNotes(originNotes(inquiry, each));
    if (each.rows() != nullptr) claim.blames(each.block->range);
  }
  return claim;
}

/// Whether a pitch suits a side: it is the side's own, or the side has none and the rows then fit it.
bool suits(const Inquiry& inquiry, const Use& use, std::uint64_t pitch) {
  if (const auto rows = trueRows(inquiry, use)) return rows->pitch == pitch;
  Region region = use.region;
  region.pitch = pitch;
  return use.block != nullptr ? use.block->range.contains(region.span()) : pitch == region.width;
}

Verdict swappedPitches(const Inquiry& inquiry) {
  const Use& to = inquiry.uses().front();
  const Use& from = inquiry.uses().back();
  const bool bothSuit = suits(inquiry, to, to.region.pitch) && suits(inquiry, from, from.region.pitch);
  if (&to == &from || bothSuit || (to.rows() == nullptr && from.rows() == nullptr)) return std::nullopt;
  if (!suits(inquiry, to, from.region.pitch) || !suits(inquiry, from, to.region.pitch)) return std::nullopt;
  Claim claim = about(
      inquiry, from.overruns() ? from : to,
      fmt::format("the two pitches are swapped: the rows of {} are {} bytes apart and those of {} are {}, but the copy "
                  "says the opposite",
                  to.name, from.region.pitch, from.name, to.region.pitch),
      "give each pointer its own pitch, right after it: cudaMemcpy2D(destination, its pitch, source, its pitch, ...)");
  claim.finding.fix =
      inquiry.text().rewritten({{to.pitchText, from.pitchText.spelled()}, {from.pitchText, to.pitchText.spelled()}});
  return claim;
}

/// Whether some row of `use` lies in, or runs into, the padding of its pitched block.
bool straysIntoPadding(const Use& use, const Region& rows) {
  constexpr std::uint64_t kRowsLookedAt = 4096;
  if (use.region.pitch % rows.pitch == 0 || !use.atStart()) return false;
  for (std::uint64_t row = 0; row < std::min(use.region.rowCount(), kRowsLookedAt); ++row) {
    if (rows.positionOf(use.region.row(row).address).column + use.region.width > rows.width) return true;
  }
  return false;
}

Verdict wrongPitch(const Inquiry& inquiry, const Use& use) {
  const auto rows = trueRows(inquiry, use);
  const Use* other = inquiry.opposite(use);
  const bool borrowed = use.overruns() && other != nullptr && other->rows() != nullptr &&
                        other->rows()->pitch == use.region.pitch &&
                        suits(inquiry, use, rows ? rows->pitch : use.region.width);
  const bool tooSmall = use.region.pitch < use.region.width && (!rows || rows->pitch != use.region.pitch);
  const bool notItsOwn = rows && rows->pitch != use.region.pitch &&
                         (use.overruns() || (use.rows() != nullptr && straysIntoPadding(use, *rows)));
  const bool tooLarge = !rows && use.overruns() && use.atStart() && use.block->range.size == use.region.byteCount();
  if (!borrowed && !notItsOwn && !tooLarge && !tooSmall) return std::nullopt;
  const std::uint64_t right = rows ? rows->pitch : use.region.width;
  Claim claim = about(inquiry, use,
                      fmt::format("{} takes the rows of {} to be {} bytes apart, but they are {}{}", inquiry.callName(),
                                  use.name, use.region.pitch, !rows && tooSmall ? "at least " : "", right),
                      use.rows() != nullptr
                          ? fmt::format("give {} the pitch that its allocation returned", use.name)
                          : fmt::format("{} has no padding, so its pitch is the size of one row in bytes", use.name));
  if (use.rows() == nullptr && right == use.region.width && (rows || tooLarge)) {
    claim.finding.fix = inquiry.text().rewritten({{use.pitchText, inquiry.sizeText().bytes.spelled()}});
  }
  return claim;
}

/// A side behind a void pointer has the other side's elements.
const trace::Type& elementOf(const Inquiry& inquiry, const Use& use) {
  const Use* other = inquiry.opposite(use);
  return inquiry.type(use.element != 0 || other == nullptr ? use.element : other->element);
}

Verdict heightInBytes(const Inquiry& inquiry, const Use& use) {
  const auto rows = trueRows(inquiry, use);
  const std::uint64_t element = elementOf(inquiry, use).size;
  if (!rows || !use.overruns() || element <= 1 || use.region.height != rows->height * element) return std::nullopt;
  Claim claim = about(inquiry, use,
                      fmt::format("the height is given in bytes: {} asks for {} rows, but {} has {}",
                                  inquiry.callName(), use.region.height, use.name, rows->height),
                      "give the height as a number of rows; only the width and the pitches are in bytes");
  const Snippet height = inquiry.sizeText().height;
  const Snippet factor = height.firstSizeof().first;
  const Snippet count = height.part(0, factor.offset - height.offset).trimmed();
  if (!factor.empty() && height.text.ends_with(factor.text) && count.text.ends_with('*')) {
    claim.finding.fix = inquiry.text().rewritten({{height, count.part(0, count.text.size() - 1).trimmed().spelled()}});
  }
  return claim;
}

Verdict widthAndHeightSwapped(const Inquiry& inquiry, const Use& use) {
  const Region* rows = use.rows();
  const Region& asked = use.region;
  const std::uint64_t element = elementOf(inquiry, use).size;
  if (rows == nullptr || !use.atStart() || asked.width == rows->width) return std::nullopt;
  if (asked.width != rows->height * element || asked.height * element != rows->width) return std::nullopt;
  return about(
      inquiry, use,
      fmt::format("width and height are swapped: {} has {}, but {} asks for {} of {}", use.name, extentOf(inquiry, use),
                  inquiry.callName(), counted(asked.height, "row"), sized(asked.width)),
      "give the allocation and the copy the same width, one row in bytes, and the same height, the number of rows");
}

/// A crop to a fraction of the width is legal, but then the other side's rows are that narrow too.
bool mayBeCrop(const Use& use, const Use* other, const Region& rows, std::uint64_t element) {
  if (other == nullptr || use.region.width % element != 0) return false;
  return other->region.pitch < rows.width && (other->block == nullptr || other->block->range.size != rows.byteCount());
}

Verdict widthMiscounted(const Inquiry& inquiry, const Use& use) {
  const auto rows = trueRows(inquiry, use);
  if (!rows || !use.atStart()) return std::nullopt;
  const Use* other = inquiry.opposite(use);
  const Snippet width = inquiry.sizeText().bytes;
  const auto miscount = explainSize(inquiry, width, use.region.width, rows->width, elementOf(inquiry, use));
  if (!miscount || mayBeCrop(use, other, *rows, elementOf(inquiry, use).size)) return std::nullopt;
  // A 3D copy's width is not among its arguments, so there only a copy of all the rows is suspect.
  const bool isSuspect =
      width.empty() ? other != nullptr && use.region.rowCount() == rows->rowCount() : miscount->shownByText;
  if (!isSuspect) return std::nullopt;
  Claim claim = about(inquiry, use,
                      fmt::format("each row of {} has {}, but {} is given a width of {}: {}", use.name,
                                  sized(rows->width), inquiry.callName(), use.region.width, miscount->reason),
                      miscount->help + " in the width");
  claim.finding.severity = use.region.width < rows->width ? Severity::Warning : Severity::Error;
  if (other != nullptr && other->region.pitch >= rows->width) claim.finding.fix = miscount->fix;
  return claim;
}

/// The allocation's own width was given in elements, so the copy's rows are wider than the block's.
Verdict allocatedTooNarrow(const Inquiry& inquiry, const Use& use) {
  if (use.rows() == nullptr || use.region.width <= use.rows()->width || use.region.width == use.rows()->pitch) {
    return std::nullopt;
  }
  const Inquiry allocation(inquiry.program(), use.block->allocation->allocated);
  const auto miscount = explainSize(allocation, allocation.sizeText().bytes, use.rows()->width, use.region.width,
                                    inquiry.type(use.element));
  if (!miscount) {
    return about(inquiry, use,
                 fmt::format("{} is given a width of {}, but each row of {} has {}", inquiry.callName(),
                             sized(use.region.width), use.name, use.rows()->width),
                 "give the allocation and the copy the same width: one row, in bytes");
  }
  Claim claim(allocation,
              fmt::format("{} gives {} rows of {}, but {} are needed: {}", allocation.callName(), use.name,
                          sized(use.rows()->width), use.region.width, miscount->reason),
              miscount->help + " in the width");
  claim.addNotes(
      {{inquiry.location(), fmt::format("{} uses rows of {} here", inquiry.callName(), sized(use.region.width)),
        inquiry.index()}});
  claim.finding.step = inquiry.index();
  claim.finding.wrong = {use.region};
  claim.finding.fix = miscount->fix;
  claim.concerns(inquiry, use);
  claim.blames(use.block->range);
  return claim;
}

/// A flat copy of a whole pitched block, padding and all, is right; one of just the rows' bytes is not.
Verdict flatCopy(const Inquiry& inquiry, const Use& use) {
  const Region* rows = use.rows();
  const Use* other = inquiry.opposite(use);
  if (rows == nullptr || !use.atStart() || rows->pitch == rows->width || rows->rowCount() < 2 ||
      use.block->kind == MemoryKind::Array) {
    return std::nullopt;
  }
  const bool otherIsDense =
      other != nullptr && other->block != nullptr && other->block->range.size == rows->byteCount();
  const bool isDense = use.region.width == rows->byteCount() &&
                       (rows->byteCount() % rows->pitch != 0 || other == nullptr || otherIsDense);
  const std::string help = other != nullptr ? "use cudaMemcpy2D, which takes a pitch for each side"
                                            : "use cudaMemset2D, or set all of pitch * height bytes";
  if (isDense) {
    Claim claim = about(inquiry, use,
                        fmt::format("{} treats {} as rows of {} with no gap, but its rows are {} bytes apart",
                                    inquiry.callName(), use.name, sized(rows->width), rows->pitch),
                        help);
    claim.finding.severity = Severity::Warning;
    return claim;
  }
  if (!otherIsDense || !other->overruns()) return std::nullopt;
  return about(inquiry, *other,
               fmt::format("{} moves all of {}, padding included, but {} has no padding between its rows of {}",
                           inquiry.callName(), use.name, other->name, sized(rows->width)),
               help);
}

Verdict onStep(const Inquiry& inquiry) {
  const auto* copy = inquiry.as<trace::Copy>();
  const auto* fill = inquiry.as<trace::Fill>();
  if ((copy == nullptr && fill == nullptr) || inquiry.uses().empty() || isStickyError(inquiry.step())) {
    return std::nullopt;
  }
  const bool isFlat = (copy != nullptr ? copy->dimensions : fill->dimensions) == 1;
  const bool hasRows = inquiry.uses().front().region.rowCount() > 1 || inquiry.step().failed();
  if (!isFlat && !hasRows) return std::nullopt;
  if (Verdict claim = isFlat ? std::nullopt : swappedPitches(inquiry)) return claim;
  const std::vector pitchedChecks{heightInBytes, widthAndHeightSwapped, widthMiscounted, allocatedTooNarrow,
                                  wrongPitch};
  for (const auto check : isFlat ? std::vector{flatCopy} : pitchedChecks) {
    for (const Use& use : inquiry.uses()) {
      if (use.block != nullptr && use.block->kind == MemoryKind::Array) continue;
      if (Verdict claim = check(inquiry, use)) return claim;
    }
  }
  return std::nullopt;
}

/// The kernel touched just the first width × height bytes of the block, as if it had no padding.
bool usesDensely(const Inquiry& launch, const Region& rows) {
  if (!launch.step().effects) return false;
  const auto isDense = [&](const std::vector<Range>& ranges) {
    const Range block = rows.span();
    const auto last =
        std::ranges::find_if(ranges.rbegin(), ranges.rend(), [&](Range range) { return block.overlaps(range); });
    return last != ranges.rend() && last->end() <= rows.address + rows.byteCount() &&
           last->end() > rows.address + rows.width;
  };
  return isDense(launch.step().effects->read) || isDense(launch.step().effects->written);
}

/// The kernel has multiplied the row by the pitch in a typed pointer's index, which scales it a second time.
std::optional<std::string> pitchScaledTwice(const KernelAccess& access, const Region& rows) {
  const Region scaled{rows.address, rows.width, rows.rowCount(), 1, rows.pitch * access.elementSize};
  if (access.elementSize == 1 || !scaled.ordinalOf(access.fault.range.address)) return std::nullopt;
  const std::uint64_t row = scaled.positionOf(access.fault.range.address).row;
  // One row too many can land on the same bytes, but then goes no further.
  const bool justOneRowTooMany =
      row * access.elementSize == rows.rowCount() && access.fault.count <= rows.width / access.elementSize;
  if (row == 0 || justOneRowTooMany) return std::nullopt;
  return fmt::format(
      "kernel {} uses the pitch of {}, {} bytes, as a number of elements, so it looks for row {} at byte {}, past the "
      "block's {}",
      access.kernel, access.name, rows.pitch, row, row * scaled.pitch, access.target.block->range.size);
}

std::optional<std::string> pitchIgnored(const Inquiry& launch, const KernelAccess& access, const Region& rows) {
  const trace::Launch& action = *launch.as<trace::Launch>();
  const bool knowsPitch = !access.isArgument || passesNumber(action, rows.pitch) ||
                          passesNumber(action, rows.pitch / access.elementSize) ||
                          std::ranges::count(replay::wordsOf(action), rows.pitch) > 0;
  if (rows.rowCount() == 1 || (knowsPitch && !usesDensely(launch, rows))) return std::nullopt;
  return fmt::format("kernel {} indexes {} without its pitch: the rows are {} bytes apart, so {} lies in the padding",
                     access.kernel, access.name, rows.pitch, access.element());
}

Verdict onKernelFault(const Inquiry& launch, const KernelAccess& access) {
  const Region* rows = access.target.rows();
  if (rows == nullptr) return std::nullopt;
  std::optional<std::string> message;
  if (access.fault.kind == FaultKind::OutOfBounds) message = pitchScaledTwice(access, *rows);
  if (access.fault.kind == FaultKind::Padding) message = pitchIgnored(launch, access, *rows);
  if (!message) return std::nullopt;
  const std::string element = access.target.element != 0 ? launch.type(access.target.element).name : "T";
  Claim claim(launch, access, *message,
              fmt::format("find a row in bytes: ({}*)((char*){} + row * pitch)", element, access.name));
  claim.addNotes(originNotes(launch, access.target));
  claim.blames(access.target.block->range);
  return claim;
}

}  // namespace

extern const Rule kPitchMismatch{.name = "pitch-mismatch", .onStep = onStep, .onKernelFault = onKernelFault};

}  // namespace memlane::rules
