#include "core/rules/consequences.h"

#include <set>

namespace memlane::rules {
namespace {

using replay::History;

Range wholeBlock(const History& history, Range range, StepIndex step) {
  const Allocation* block = history.allocationAt(range.address, before(step));
  return block != nullptr ? block->range : range;
}

std::vector<Range> blocksPassed(const History& history, const trace::Launch& launch, StepIndex step) {
  std::vector<Range> blocks;
  for (const Address word : replay::wordsOf(launch)) {
    if (const Allocation* block = history.allocationAt(word, before(step))) blocks.push_back(block->range);
  }
  return blocks;
}

/// The names that the callers have for the blocks that the finding speaks of.
std::vector<std::string> namesInFrame(const Inquiry& inquiry, const Finding& finding, int frame) {
  std::set<std::string> names;
  for (const Address subject : finding.subjects) {
    const Block* block = inquiry.moment().blockAt(subject);
    const Pointer* own = inquiry.moment().pointerAt(subject);
    if (block != nullptr && block->frame == frame) names.insert(block->name);
    for (const Pointer& pointer : inquiry.moment().pointers()) {
      const Block* home = inquiry.moment().blockAt(pointer.location);
      if (home == nullptr || home->frame != frame || pointer.state == PointerState::NotRecorded) continue;
      if (pointer.value == subject || (own != nullptr && own->value != 0 && own->value == pointer.value)) {
        names.insert(pointer.name);
      }
    }
  }
  return {names.begin(), names.end()};
}

std::string overwrittenValue(const Inquiry& crash, const Pointer& pointer) {
  const StepIndex writer = lastWriter(crash, {pointer.location, sizeof(Address)});
  if (writer == kNoStep) return {};
  const Inquiry copy(crash.program(), writer);
  if (copy.uses().size() != 2) return {};
  const trace::Type& scalar = scalarOf(crash.history(), copy.uses()[1].element);
  const std::string value = valueAt(crash.history(), pointer.location, scalar, before(crash.index()));
  return value.empty() || scalar.size == sizeof(Address) ? value : value + " and what follows it";
}

}  // namespace

std::vector<Harm> harmDoneBy(const History& history, StepIndex step) {
  const replay::Step& done = history.step(step);
  std::vector<Range> spoiled;
  if (const auto* copy = done.as<trace::Copy>()) spoiled.push_back(copy->destination.span());
  if (const auto* fill = done.as<trace::Fill>()) spoiled.push_back(fill->destination.span());
  if (const auto* library = done.as<trace::LibraryCall>()) {
    for (const trace::Operand& operand : library->operands) {
      if (operand.access != Access::Read) spoiled.push_back(operand.region.span());
    }
  }
  if (const auto* launch = done.as<trace::Launch>()) spoiled = blocksPassed(history, *launch, step);
  std::vector<Harm> harms;
  for (const Range range : spoiled) {
    // A refused call changes nothing, so on the host only what it should have written is wrong, not its neighbours.
    const bool inBlock = history.allocationAt(range.address, before(step)) != nullptr;
    if (inBlock || !done.failed()) harms.push_back({Harm::Kind::Contents, wholeBlock(history, range, step)});
  }
  return harms;
}

std::optional<Ledger::Entry> spoiledInput(const History& history, StepIndex step, const Ledger& ledger) {
  const replay::Step& done = history.step(step);
  std::vector<Range> inputs;
  if (const auto* copy = done.as<trace::Copy>()) inputs.push_back(copy->source.span());
  if (const auto* launch = done.as<trace::Launch>()) inputs = blocksPassed(history, *launch, step);
  if (const auto* library = done.as<trace::LibraryCall>()) {
    for (const trace::Operand& operand : library->operands) inputs.push_back(operand.region.span());
  }
  for (const Range input : inputs) {
    if (const auto cause = ledger.causeOf({Harm::Kind::Contents, input})) return cause;
  }
  return std::nullopt;
}

std::vector<Note> circumstances(const Inquiry& inquiry, const Finding& finding) {
  constexpr std::size_t kMostCallers = 2;
  std::vector<Note> notes;
  const replay::Step& step = inquiry.step();
  if (step.failed() && finding.message.find(step.result->statusName) == std::string::npos) {
    notes.push_back({inquiry.location(),
                     fmt::format("the call does nothing and returns {}{}", step.result->statusName,
                                 inquiry.statusIsChecked() ? "" : ", which the program does not check"),
                     inquiry.index()});
  }
  const auto& frames = inquiry.history().stack(inquiry.index()).frames;
  for (std::size_t frame = 1; frame < frames.size() && frame <= kMostCallers; ++frame) {
    if (frames[frame].location.line == 0 || frames[frame].function == frames[frame - 1].function) break;
    const auto names = namesInFrame(inquiry, finding, static_cast<int>(frame));
    notes.push_back({frames[frame].location,
                     fmt::format("{} is called from here{}", frames[frame - 1].function,
                                 names.empty() ? "" : ", with " + listed(names)),
                     inquiry.index()});
  }
  return notes;
}

Note crashNote(const Inquiry& crash) {
  const trace::Crash& signal = *crash.as<trace::Crash>();
  const auto wasFollowed = [&](const Pointer& pointer) {
    const auto isNear = [&](Address address) { return Range{pointer.value, kNullPage.size}.contains(address); };
    return pointer.state == PointerState::Overwritten &&
           (signal.addressKnown ? isNear(signal.address) : std::ranges::any_of(signal.registers, isNear));
  };
  const auto pointer = std::ranges::find_if(crash.moment().pointers(), wasFollowed);
  if (pointer == crash.moment().pointers().end()) {
    return {crash.location(), "the program then crashes here", crash.index()};
  }
  const std::string value = overwrittenValue(crash, *pointer);
  return {crash.location(),
          fmt::format("{} now holds {}; following it as an address crashes here", pointer->name,
                      value.empty() ? fmt::format("{:#x}", pointer->value) : value),
          crash.index()};
}

}  // namespace memlane::rules
