#include "core/scene/stage.h"

#include <fmt/format.h>

namespace memlane::scene {
namespace {

Region flat(Range range) { return {.address = range.address, .width = range.size}; }

}  // namespace

std::vector<RowPart> partsOf(const Region& region, Range within, std::size_t limit) {
  std::vector<RowPart> parts;
  if (!region.span().overlaps(within)) return parts;
  std::uint64_t row = 0;
  for (std::uint64_t end = region.rowCount(); row < end;) {
    const std::uint64_t middle = row + ((end - row) / 2);
    if (region.row(middle).end() <= within.address) {
      row = middle + 1;
    } else {
      end = middle;
    }
  }
  for (; row < region.rowCount() && parts.size() < limit && region.row(row).overlaps(within); ++row) {
    parts.push_back({row, region.row(row).intersection(within)});
  }
  return parts;
}

bool touches(const Region& region, Range range) { return !partsOf(region, range, 1).empty(); }

Stage::Stage(const Recording& recording, StepIndex index, bool stableAddresses)
    : recording_(&recording),
      index_(index),
      finding_(recording.findingAt(index)),
      addresses_(recording.history, index, stableAddresses) {
  markAction();
  markKernel();
  if (finding_ != nullptr && finding_->severity != rules::Severity::Note) {
    for (const Region& region : finding_->wrong) marks_.push_back({Mark::Kind::Wrong, region, false, region.address});
  }
}

void Stage::markAction() {
  const auto mark = [&](Mark::Kind kind, const Region& region) {
    marks_.push_back({kind, region, !step().succeeded(), region.address});
  };
  if (const auto* copy = step().as<trace::Copy>()) {
    mark(Mark::Kind::Read, copy->source);
    mark(Mark::Kind::Written, copy->destination);
  } else if (const auto* fill = step().as<trace::Fill>()) {
    mark(Mark::Kind::Written, fill->destination);
  } else if (const auto* allocate = step().as<trace::Allocate>(); allocate != nullptr && allocate->holder != 0) {
    mark(Mark::Kind::Written, flat({allocate->holder, sizeof(Address)}));
  } else if (const auto* library = step().as<trace::LibraryCall>()) {
    for (const trace::Operand& operand : library->operands) {
      mark(operand.access == trace::Access::Read ? Mark::Kind::Read : Mark::Kind::Written, operand.region);
    }
  } else if (const auto* access = step().as<trace::HostAccess>(); access != nullptr && access->range.size > 0) {
    marks_.push_back(
        {Mark::Kind::Wrong, flat(access->range), false, access->block != 0 ? access->block : access->range.address});
  } else if (const auto* crash = step().as<trace::Crash>()) {
    if (crash->addressKnown && crash->exhaustedStack == 0 && blockAt(crash->address) != nullptr) {
      marks_.push_back({Mark::Kind::Wrong, flat({crash->address, 1}), false, crash->address});
    }
  }
}

void Stage::markKernel() {
  if (const auto& effects = step().effects) {
    for (const Range range : effects->read) marks_.push_back({Mark::Kind::Read, flat(range), false, range.address});
    for (const Range range : effects->written) {
      marks_.push_back({Mark::Kind::Written, flat(range), false, range.address});
    }
  }
  for (const trace::KernelFault& fault : step().faults) {
    if (fault.range.size == 0) continue;
    marks_.push_back(
        {Mark::Kind::Wrong, flat(fault.range), false, fault.block.size > 0 ? fault.block.address : fault.pointer});
  }
}

const replay::Moment& Stage::momentAt(replay::When when) const {
  return moments_.try_emplace(when, history(), when).first->second;
}

const replay::Block* Stage::blockAt(Address address) const {
  const replay::Block* block = moment(Phase::After).blockAt(address);
  return block != nullptr ? block : moment(Phase::Before).blockAt(address);
}

const replay::Block* Stage::lastSeen(const replay::Allocation& freed) const {
  return freed.freed == replay::kNoStep ? nullptr : momentAt(replay::before(freed.freed)).blockAt(freed.range.address);
}

replay::PointerState Stage::stateOf(Address value, Phase phase) const {
  using enum replay::PointerState;
  if (value == 0) return Null;
  if (moment(phase).blockAt(value) != nullptr) return Valid;
  return history().freedAllocationAt(value, {index_, phase}) != nullptr ? Dangling : Elsewhere;
}

trace::TypeId Stage::copiedType(Range range, Phase phase) const {
  const std::vector<replay::Write> writes = history().writesTo(range, {index_, phase}, 1);
  const auto* copy = writes.empty() ? nullptr : history().step(writes.front().step).as<trace::Copy>();
  if (copy == nullptr) return 0;
  const auto field = momentAt(replay::before(writes.front().step)).fieldAt(copy->source.address);
  return field ? field->type : 0;
}

std::string Stage::nameOf(Address address) const {
  if (address == 0) return "a null pointer";
  const replay::Block* block = moment(Phase::Before).blockAt(address);
  if (block == nullptr) block = blockAt(address);
  if (block == nullptr) {
    const replay::Allocation* freed = history().freedAllocationAt(address, replay::before(index_));
    if (freed == nullptr) return "an address in no block";
    const replay::Block* last = lastSeen(*freed);
    return last == nullptr || last->name.empty() ? "a freed block" : "the freed " + last->name;
  }
  if (block->name.empty()) return fmt::format("a block of {}", memoryText(block->kind));
  const trace::Type& type = history().type(block->type);
  const std::uint64_t offset = address - block->range.address;
  if (block->variable != nullptr && type.kind != trace::TypeKind::Array) {
    const auto field = moment(Phase::Before).fieldAt(address);
    const bool namesField =
        field && !field->inLibraryClass && (offset > 0 || history().type(field->type).kind == trace::TypeKind::Pointer);
    const auto* copy = step().as<trace::Copy>();
    const bool whole = copy != nullptr && offset == 0 && copy->source.width == type.size;
    return "&" + (namesField && !whole ? field->path : block->name);
  }
  return offset == 0 ? block->name : fmt::format("{} + {}", block->name, bytesText(offset));
}

}  // namespace memlane::scene
