#include "core/scene/stage.h"

#include <fmt/format.h>

#include <cstring>
#include <ranges>

#include "core/scene/refusal.h"

namespace memlane::scene {
namespace {

Region flat(Range range) { return {.address = range.address, .width = range.size}; }

bool hasOwnStep(const replay::Block& block) {
  return block.allocation != nullptr && block.allocation->allocated != replay::kNoStep;
}

/// A finding may speak of all that a block lacks. Only what this copy reaches of that is drawn.
Region withinCopy(Region wrong, const replay::Step& step) {
  const auto* copy = step.as<trace::Copy>();
  if (copy == nullptr || wrong.rowCount() != 1) return wrong;
  for (const Range side : {copy->destination.span(), copy->source.span()}) {
    const bool startsInside = wrong.address > side.address && side.contains(wrong.address);
    if (startsInside) return flat(wrong.span().intersection(side));
  }
  return wrong;
}

/// The words that hold `value`, in an integer or a dim3.
std::vector<Range> wordsHolding(const Stage& stage, Address variable, std::uint64_t value) {
  std::vector<Range> words;
  const replay::Block* block = stage.blockAt(variable);
  if (block == nullptr || block->range.size > sizeof(trace::Dim3)) return words;
  std::uint32_t number = 0;
  for (Range word{variable, sizeof number}; block->range.contains(word); word.address += word.size) {
    const replay::Contents contents = stage.history().read(word, replay::before(stage.index()));
    std::memcpy(&number, contents.bytes.data(), sizeof number);
    if (contents.known() && number == value && value != 0) words.push_back(word);
  }
  return words;
}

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
  if (!showsMistake()) return;
  for (const Region& region : finding_->wrong)
    marks_.push_back({Mark::Kind::Wrong, withinCopy(region, step()), false, region.address});
  if (finding_->wrong.empty()) markSubjects();
}

/// Where no bytes are wrong, a whole block may be: one that is lost, or is freed in the wrong way.
void Stage::markSubjects() {
  constexpr std::size_t kMostLost = 2;
  for (const Address subject : finding_->subjects | std::views::take(kMostLost)) {
    const replay::Block* block = moment(Phase::Before).blockAt(subject);
    if (block != nullptr && !block->reachable)
      marks_.push_back({Mark::Kind::Wrong, flat(block->range), false, subject});
  }
  if (const auto bad = badExtentOf(step())) {
    for (const Address subject : finding_->subjects) {
      for (const Range word : wordsHolding(*this, subject, bad->value)) {
        marks_.push_back({Mark::Kind::Wrong, flat(word), false, subject});
      }
    }
  }
  const auto* free = step().as<trace::Free>();
  const replay::Block* given = free != nullptr ? blockAt(free->address) : nullptr;
  if (given != nullptr &&
      std::ranges::any_of(finding_->subjects, [&](Address byte) { return given->range.contains(byte); })) {
    const Range bytes = free->address == given->range.address ? given->range : Range{free->address, 1};
    marks_.push_back({Mark::Kind::Wrong, flat(bytes), false, bytes.address});
  }
}

void Stage::hideOutcome() {
  if (finding_ != nullptr) participants_ = finding_->subjects;
  for (const Mark& mark : marks_) participants_.push_back(mark.owner);
  std::erase_if(participants_, [&](Address byte) { return moment(Phase::Before).blockAt(byte) == nullptr; });
  replay::Step standIn{.call = step().call, .result = trace::Result{}};
  if (standIn.as<trace::Launch>() == nullptr) standIn.call.action = trace::OtherCall{};
  standIn_ = std::move(standIn);
  finding_ = nullptr;
  marks_.clear();
}

void Stage::focusOn(const ThreadFocus& focus) {
  if (!hasThreads(step())) return;
  focus_ = focus;
  if (focus.mode < ThreadFocus::Mode::Thread) return;
  for (const Mark& mark : marks_) participants_.push_back(mark.owner);
  std::erase_if(marks_, [](const Mark& mark) { return mark.kind != Mark::Kind::Wrong; });
  const auto mark = [&](Mark::Kind kind, Range bytes, Address owner) {
    if (const replay::Block* block = blockAt(owner))
      marks_.push_back({kind, flat(bytes.intersection(block->range)), false, owner});
  };
  const std::vector<ThreadAccess> accesses = accessesOf(step(), focus);
  if (focus.access >= accesses.size()) return;
  const ThreadAccess& current = accesses[focus.access];
  for (const Range bytes : current.bytes) mark(Mark::Kind::Current, bytes, bytes.address);
  if (focus.mode == ThreadFocus::Mode::Warp) {
    for (const Range sector : sectorsOf(current)) mark(Mark::Kind::Sector, sector, current.bytes.front().address);
    return;
  }
  for (std::size_t earlier = focus.access; earlier-- > 0;) {
    mark(Mark::Kind::Read, accesses[earlier].bytes.front(), accesses[earlier].bytes.front().address);
  }
}

bool Stage::crashesInside() const {
  return !step().result && index_ + 1 < history().stepCount() &&
         history().step(index_ + 1).as<trace::Crash>() != nullptr;
}

const trace::Copy* Stage::copy() const {
  if (standIn_) return nullptr;
  const auto* access = step().as<trace::HostAccess>();
  const StepIndex shown = access != nullptr && access->cause != 0 ? history().stepOf(access->cause) : index_;
  return shown < history().stepCount() ? history().step(shown).as<trace::Copy>() : nullptr;
}

void Stage::markHostAccess(const trace::HostAccess& access) {
  marks_.push_back(
      {Mark::Kind::Wrong, flat(access.range), false, access.block != 0 ? access.block : access.range.address});
  const trace::Copy* cause = copy();
  if (cause == nullptr) return;
  if (access.kind == trace::HostAccess::Kind::Pending) {
    marks_.push_back({Mark::Kind::Read, cause->source, false, cause->source.address});
    marks_.push_back({Mark::Kind::Read, cause->destination, false, cause->destination.address});
  } else if (const auto ordinal = cause->destination.ordinalOf(access.range.address)) {
    const Address origin = cause->source.addressOfOrdinal(*ordinal);
    if (blockAt(origin) != nullptr)
      marks_.push_back({Mark::Kind::Wrong, flat({origin, access.range.size}), false, origin});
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
    markHostAccess(*access);
  } else if (const auto* crash = step().as<trace::Crash>()) {
    if (crash->addressKnown && crash->exhaustedStack == 0 && blockAt(crash->address) != nullptr) {
      // The access's size is not known, so the element is marked that it began in.
      const auto field = moment(Phase::Before).fieldAt(crash->address);
      const bool startsField = field && blockAt(crash->address)->range.address + field->offset == crash->address;
      const std::uint64_t size = startsField ? history().type(field->type).size : 1;
      marks_.push_back({Mark::Kind::Wrong, flat({crash->address, size}), false, crash->address});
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
  std::shared_ptr<const replay::Moment>& moment = moments_[when];
  if (!moment) moment = recording_->moments->at(history(), when);
  return *moment;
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

bool Stage::takesResult(Address location) const {
  const auto* allocate = step().as<trace::Allocate>();
  const std::optional<trace::Result>& result = step().result;
  if (allocate == nullptr || allocate->kind != MemoryKind::Heap || !result || result->address == 0) return false;
  return index_ + 1 < history().stepCount() && history().word(location, replay::before(index_ + 1)) == result->address;
}

std::string Stage::lineText(trace::Location location) const {
  return recording_->lineText(location, history().location(index_).source);
}

std::string Stage::titleOf(const replay::Block& block) const {
  if (!block.name.empty()) return block.name;
  return hasOwnStep(block) ? fmt::format("block of step {}", block.allocation->allocated + 1) : "no name";
}

std::string Stage::nameOfStray(Address address) const {
  constexpr std::uint64_t kReach = 4096;
  if (const replay::Allocation* freed = history().freedAllocationAt(address, replay::before(index_))) {
    const replay::Block* last = lastSeen(*freed);
    return last == nullptr || last->name.empty() ? "a freed block" : "the freed " + last->name;
  }
  for (const Address subject : finding_ != nullptr ? finding_->subjects : std::vector<Address>{}) {
    const replay::Pointer* pointer = moment(Phase::Before).pointerAt(subject);
    if (pointer != nullptr && pointer->value == address && pointer->state != replay::PointerState::NotRecorded) {
      return pointer->name + (address == 0 ? " (null)" : "");
    }
    const replay::Block* block = blockAt(subject);
    if (block != nullptr && block->allocation != nullptr && address - block->range.end() < kReach) {
      return fmt::format("{} + {}", block->name, bytesText(address - block->range.address));
    }
  }
  return address == 0 ? "a null pointer" : "an address in no block";
}

std::string Stage::nameOf(Address address) const {
  const replay::Block* block = moment(Phase::Before).blockAt(address);
  if (block == nullptr) block = blockAt(address);
  if (block == nullptr) return nameOfStray(address);
  const std::uint64_t offset = address - block->range.address;
  if (block->name.empty()) {
    const std::string whole =
        hasOwnStep(*block) ? "the " + titleOf(*block) : fmt::format("a block of {}", memoryText(block->kind));
    return offset > 0 ? fmt::format("byte {} of {}", numberText(offset), whole) : whole;
  }
  const trace::Type& type = history().type(block->type);
  const auto field = moment(Phase::Before).fieldAt(address);
  if (block->variable != nullptr && type.kind != trace::TypeKind::Array) {
    const bool namesField =
        field && !field->inLibraryClass && (offset > 0 || history().type(field->type).kind == trace::TypeKind::Pointer);
    const auto* copy = step().as<trace::Copy>();
    const bool whole = copy != nullptr && offset == 0 && copy->source.width == type.size;
    return "&" + (namesField && !whole ? field->path : block->name);
  }
  if (offset == 0) return block->name;
  const bool isPitched = block->allocation != nullptr && block->allocation->rows;
  if (field && field->offset == offset && !isPitched) return "&" + field->path;
  return fmt::format("{} + {}", block->name, bytesText(offset));
}

}  // namespace memlane::scene
