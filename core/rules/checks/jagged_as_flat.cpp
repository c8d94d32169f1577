// A table of row pointers taken for one flat matrix, or the other way round.
#include "core/rules/rule.h"

namespace memlane::rules {
namespace {

/// The table's entries that lead to rows.
std::vector<const Pointer*> rowPointers(const Inquiry& inquiry, const Block& table) {
  std::vector<const Pointer*> rows;
  for (const Pointer& pointer : inquiry.moment().pointers()) {
    if (table.range.contains(pointer.location) && pointer.state == PointerState::Valid) rows.push_back(&pointer);
  }
  return rows;
}

std::string rowByRow(const Inquiry& inquiry, const Use& table) {
  const std::string name = table.block->name;
  const Use& other = *inquiry.opposite(table);
  const std::string row = fmt::format("{}[i]{}", name, inquiry.type(table.block->type).hidesMembers ? ".data()" : "");
  const std::string flat = other.name + " + i * columns";
  const bool toRows = table.access == Access::Write;
  return fmt::format("make {} one flat array, or copy row by row: cudaMemcpy({}, {}, bytesPerRow, ...) for each i",
                     name, toRows ? row : flat, toRows ? flat : row);
}

Verdict copiesTable(const Inquiry& inquiry, const Use& use) {
  const Use& other = *inquiry.opposite(use);
  if (!use.onHost() || !isPointerTable(inquiry, use) || other.block == nullptr) return std::nullopt;
  const auto rows = rowPointers(inquiry, *use.block);
  const trace::Type& data = scalarOf(inquiry.history(), other.element);
  const bool otherIsData =
      data.kind == TypeKind::Float || (data.kind != TypeKind::Pointer && data.size > 1 && data.size < sizeof(Address));
  // A table of device pointers that is merely miscounted is another mistake.
  const bool leadsToHostRows = !rows.empty() && inquiry.target(rows.front()->value).onHost();
  const bool isVectors = inquiry.type(use.block->type).hidesMembers;
  const bool takenForData = otherIsData || (leadsToHostRows && (use.overruns() || isVectors));
  if (rows.empty() || !takenForData) return std::nullopt;

  const std::uint64_t count =
      use.block->range.size / inquiry.type(replay::innermostElement(inquiry.history(), use.block->type)).size;
  Claim claim(inquiry,
              fmt::format("{} is a table of {}, but this copy treats it as one flat matrix", use.block->name,
                          counted(count, isVectors ? "separate vector" : "row pointer")),
              rowByRow(inquiry, use));
  const std::uint64_t inside = use.region.span().intersection(use.block->range).size;
  std::string effect = use.access == Access::Write
                           ? fmt::format("{} from {} replace the pointers", sized(inside), other.name)
                           : fmt::format("{} receives {} of host addresses, not the rows", other.name, sized(inside));
  if (use.overruns()) {
    effect += fmt::format(", and the other {} {} outside the table",
                          use.region.byteCount() - std::min(inside, use.region.byteCount()),
                          use.access == Access::Write ? "land" : "come from");
  }
  if (!inquiry.step().failed()) claim.addNotes({{inquiry.location(), effect, inquiry.index()}});
  claim.addNotes(originNotes(inquiry, use));
  claim.finding.wrong = {use.region};
  claim.concerns(inquiry, use);
  claim.concerns(inquiry, other);
  claim.blames(use.block->range);
  return claim;
}

/// `rows[0]` with the size of the whole matrix is right only if the rows were cut from one block.
Verdict copiesFromFirstRow(const Inquiry& inquiry, const Use& use) {
  if (!use.overruns() || !use.atStart() || use.holder == nullptr ||
      use.region.byteCount() < 2 * use.block->range.size) {
    return std::nullopt;
  }
  const Block* table = inquiry.moment().blockAt(use.holder->location);
  if (table == nullptr || use.holder->location != table->range.address || !isPointerTable(inquiry, {.block = table})) {
    return std::nullopt;
  }
  const std::uint64_t count = rowPointers(inquiry, *table).size();
  if (count < 2 || use.region.byteCount() != count * use.block->range.size) return std::nullopt;
  Claim claim(inquiry,
              fmt::format("the {} rows of {} are separate blocks, but this copy takes them all to follow {}", count,
                          table->name, use.name),
              fmt::format("copy row by row, or allocate {} as one block and point its rows into that", table->name));
  claim.addNotes(originNotes(inquiry, use));
  claim.finding.wrong = {use.excess()};
  claim.concerns(inquiry, use);
  claim.blames(table->range);
  return claim;
}

Verdict onStep(const Inquiry& inquiry) {
  if (inquiry.as<trace::Copy>() == nullptr) return std::nullopt;
  for (const Use& use : inquiry.uses()) {
    if (Verdict claim = copiesTable(inquiry, use)) return claim;
    if (Verdict claim = copiesFromFirstRow(inquiry, use)) return claim;
  }
  return std::nullopt;
}

/// The device's table was filled by a copy, with the host's row pointers or with the elements themselves.
Verdict onKernelFault(const Inquiry& launch, const KernelAccess& access) {
  if (access.fault.kind != FaultKind::NoBlock || access.stored == nullptr) return std::nullopt;
  const Block* table = launch.moment().blockAt(access.stored->location);
  const StepIndex writer = lastWriter(launch, {access.stored->location, sizeof(Address)});
  const Inquiry upload(launch.program(), writer);
  if (!isPointerTable(launch, {.block = table}) || upload.as<trace::Copy>() == nullptr) return std::nullopt;
  const Use& source = upload.uses().back();
  const bool hostRows = isPointerTable(upload, source) && access.target.onHost();
  const trace::Type& sent = scalarOf(launch.history(), source.element);
  if (!hostRows && (sent.size == 0 || sent.kind == TypeKind::Pointer)) return std::nullopt;

  Claim claim(
      upload,
      hostRows
          ? fmt::format(
                "{} is a table of pointers to rows on the host; this copy sends the pointers to {}, but not the rows",
                source.name, table->name)
          : fmt::format("{} is one flat matrix of {}, but {} is used as a table of row pointers", source.name,
                        sent.name, table->name),
      hostRows ? "allocate and copy each row on the device, and send a table of those pointers; or use one flat array"
               : fmt::format("make the kernel's parameter {}* and index it as [row * columns + column]", sent.name));
  claim.addNotes({{access.location,
                   fmt::format("{} then follows {}, which holds {}", access.who(), access.name,
                               hostRows ? "a host address" : "elements, not an address"),
                   launch.index()},
                  access.launchNote(launch)});
  claim.finding.wrong = {upload.uses().front().region};
  claim.concerns(upload, source);
  claim.concerns(upload, upload.uses().front());
  claim.follows.push_back({Harm::Kind::Contents, table->range});
  return claim;
}

}  // namespace

extern const Rule kJaggedAsFlat{
    .name = "jagged-as-flat", .needs = Needs::Names, .onStep = onStep, .onKernelFault = onKernelFault};

}  // namespace memlane::rules
