#include "core/rules/evidence/origins.h"

#include <charconv>

#include "core/rules/evidence/wording.h"

namespace memlane::rules {

std::string extentOf(const Inquiry& inquiry, const Target& target) {
  if (const Region* rows = target.rows()) {
    return fmt::format("{} of {}, {} apart", counted(rows->rowCount(), "row"), sized(rows->width), rows->pitch);
  }
  std::uint64_t size = target.block != nullptr ? target.block->range.size : 0;
  if (target.freed != nullptr) size = target.freed->range.size;
  const trace::Type& element = inquiry.type(target.element);
  if (element.size <= 1 || size % element.size != 0) return sized(size);
  const bool isPointer = element.kind == TypeKind::Pointer;
  const bool isPlain = element.kind != TypeKind::Struct && element.name.find('_') == std::string::npos;
  const std::string noun = isPlain ? element.name : element.name + " element";
  return fmt::format("{} ({})", counted(size / element.size, isPointer ? "pointer" : noun), sized(size));
}

std::vector<Note> originNotes(const Inquiry& inquiry, const Target& target) {
  if (target.block == nullptr) return {};
  const Block& block = *target.block;
  const std::string& name = block.variable != nullptr || target.holder == nullptr ? block.name : target.name;
  const std::string subject = name.empty() ? target.name : name;
  if (block.variable != nullptr) {
    return {{block.variable->declared, fmt::format("{} is declared here as {}, {}", subject,
                                                   inquiry.type(block.type).name, sized(block.range.size))}};
  }
  const StepIndex step = block.allocation->allocated;
  if (step == kNoStep) return {};
  const std::string how = inquiry.history().stack(step).library.empty() ? " with " + inquiry.history().label(step) : "";
  return {{inquiry.history().location(step),
           fmt::format("{} is allocated here{}: {}", subject, how, extentOf(inquiry, target)), step}};
}

std::vector<Note> freedNotes(const Inquiry& inquiry, const Target& target) {
  if (target.freed == nullptr || target.freed->freed == kNoStep) return {};
  const Inquiry freeing(inquiry.program(), target.freed->freed);
  const Target then = freeing.target(target.freed->range.address, freeing.text().argument(0));
  const std::string message = fmt::format(
      "{} is freed here by {}", then.text.empty() ? then.name : then.text.bare().spelled(), freeing.callName());
  const auto& frames = inquiry.history().stack(freeing.index()).frames;
  std::vector<Note> notes{{freeing.location(), message, freeing.index()}};
  if (frames.size() > 1 && frames[1].location.line != 0) {
    notes.push_back({frames[1].location, fmt::format("{} runs from here", frames[0].function), freeing.index()});
  }
  return notes;
}

std::string holderName(const Inquiry& allocation) {
  const Address holder = allocation.as<trace::Allocate>()->holder;
  if (const auto field = allocation.moment().fieldAt(holder)) return field->path;
  const Snippet written = allocation.text().argument(0).bare();
  if (written.text.starts_with('&')) return written.part(1).spelled();
  return fmt::format("the pointer at {:#x}", holder);
}

StepIndex lastWriter(const Inquiry& inquiry, Range range) {
  const auto writes = inquiry.history().writesTo(range, before(inquiry.index()), 1);
  return writes.empty() ? kNoStep : writes.front().step;
}

bool isNeverSet(const Inquiry& inquiry, const Pointer* pointer) {
  const Block* home = pointer != nullptr ? inquiry.moment().blockAt(pointer->location) : nullptr;
  if (home == nullptr || home->kind != MemoryKind::Stack || home->variable->isParameter) return false;
  if (inquiry.type(home->type).kind != TypeKind::Pointer || inquiry.type(home->type).isReference) return false;
  if (inquiry.history().allocationAt(pointer->value, before(inquiry.index())) != nullptr &&
      inquiry.step().succeeded() && inquiry.step().faults.empty()) {
    return false;
  }
  const Code& code = inquiry.program().code(home->variable->declared.source);
  // A range-for variable is set without a sign of it.
  return !code.maySet(home->name, home->variable->declared.line) &&
         !code.mentions(home->variable->declared.line, "for");
}

bool isPointerTable(const Inquiry& inquiry, const Target& target) {
  if (target.block == nullptr) return false;
  const trace::Type& stored = inquiry.type(replay::innermostElement(inquiry.history(), target.block->type));
  const bool isRow = stored.kind == TypeKind::Pointer || stored.name.starts_with("std::vector<");
  return isRow && (target.block->variable == nullptr || inquiry.type(target.block->type).kind == TypeKind::Array);
}

const trace::Type& scalarOf(const replay::History& history, trace::TypeId type) {
  constexpr std::uint64_t kLargest = 256;
  const trace::Type& none = history.type(0);
  const auto first = replay::fieldAt(history, type, 0);
  if (!first || history.type(type).size > kLargest) return none;
  const trace::Type& scalar = history.type(first->type);
  for (std::uint64_t offset = scalar.size; offset < history.type(type).size; offset += scalar.size) {
    const auto field = replay::fieldAt(history, type, offset);
    if (!field || history.type(field->type).kind != scalar.kind || history.type(field->type).size != scalar.size) {
      return none;
    }
  }
  return scalar;
}

std::string valueAt(const replay::History& history, Address address, const trace::Type& type, replay::When when) {
  if (type.size == 0 || type.size > 16) return {};
  const replay::Contents contents = history.read({address, type.size}, when);
  if (!contents.known()) return {};
  std::string value = replay::formatValue(type, contents.bytes);
  if (type.kind == TypeKind::Float) {
    double number = 0;
    std::from_chars(value.data(), value.data() + value.size(), number);
    value = fmt::format("{:g}", number);
  }
  return fmt::format("the {} {}", type.name, value);
}

}  // namespace memlane::rules
