// From an address to the pointer and block that it came from.
#include <fmt/core.h>

#include "core/rules/evidence/inquiry.h"
#include "core/rules/evidence/scanning.h"

namespace memlane::rules {
namespace {

/// The pointer or array that an argument starts from: `p` in `(char*)p + n`, `&p[i]` and `p.data()`.
struct Base {
  std::string name;
  bool offset = false;
};

Base baseOf(Snippet argument) {
  Snippet expression = argument.bare();
  const std::size_t sign = findOutsideBrackets(expression.text, "+-", 1);
  Base base{withoutWhiteSpace(expression.part(0, sign).bare().text), sign != kNowhere};
  if (base.name.starts_with('&')) {
    const std::size_t subscript = findOutsideBrackets(base.name, "[");
    if (subscript == kNowhere || closingBracket(base.name, subscript) + 1 != base.name.size()) return {};
    base = {base.name.substr(1, subscript - 1), true};
  }
  for (const std::string_view accessor : {".data()", ".get()", ".c_str()"}) {
    if (base.name.ends_with(accessor)) base.name.resize(base.name.size() - accessor.size());
  }
  return base;
}

std::string_view lastIdentifier(std::string_view expression) {
  expression = expression.substr(0, expression.ends_with(']') ? expression.rfind('[') : kNowhere);
  return expression.substr(expression.find_last_of(".>") + 1);
}

/// Among the pointers that hold `address`, the one that `written` most likely means. Any number of pointers may be
/// null for reasons of their own, so a null one must match by name, or be the only one.
const Pointer* holderOf(const replay::Moment& moment, Address address, std::string_view written) {
  std::vector<const Pointer*> holders;
  for (const Pointer& pointer : moment.pointers()) {
    if (pointer.value != address || pointer.state == PointerState::NotRecorded) continue;
    if (pointer.name == written) return &pointer;
    holders.push_back(&pointer);
  }
  const auto alike = std::ranges::find(holders, lastIdentifier(written),
                                       [](const Pointer* each) { return lastIdentifier(each->name); });
  if (alike != holders.end()) return *alike;
  const bool firstWillDo = address != 0 ? !holders.empty() : holders.size() == 1 && written.empty();
  return firstWillDo ? holders.front() : nullptr;
}

}  // namespace

const Region* Target::rows() const {
  return block != nullptr && block->allocation != nullptr && block->allocation->rows ? &*block->allocation->rows
                                                                                     : nullptr;
}

Region Use::excess() const {
  const Range span = region.span();
  if (block == nullptr || !block->range.contains(span.address)) return region;
  if (region.rowCount() == 1 || region.depth > 1 || region.pitch < region.width) {
    return {block->range.end(), span.end() - std::min(span.end(), block->range.end())};
  }
  const layout::Position end = region.positionOf(block->range.end());
  const std::uint64_t fitting = std::min(end.row + (end.column >= region.width ? 1 : 0), region.height);
  return {region.addressOf({0, fitting}), region.width, region.height - fitting, 1, region.pitch};
}

Target Inquiry::target(Address address, Snippet text) const {
  const Base base = baseOf(text);
  if (const Block* named = base.offset ? variable(base.name) : nullptr) {
    if (type(named->type).kind == TypeKind::Array) return describe(address, text, nullptr, named);
    const auto pointer = std::ranges::find_if(moment().pointers(), [&](const Pointer& each) {
      return named->range.contains(each.location) && each.name == named->name;
    });
    // A pointer just past one block can be at the start of the next, and then a negative offset is right.
    const bool trusted = pointer != moment().pointers().end() && pointer->state != PointerState::NotRecorded &&
                         !type(pointer->type).isReference &&
                         (address >= pointer->value || moment().blockAt(address) == nullptr);
    if (trusted && moment().blockAt(pointer->value) != nullptr) {
      return describe(address, text, &*pointer, moment().blockAt(pointer->value));
    }
    if (trusted && pointer->value == 0) return describe(0, text, &*pointer, nullptr);
  }
  return describe(address, text, holderOf(moment(), address, base.name), moment().blockAt(address));
}

Target Inquiry::targetOnLine(Address address) const {
  const Block* block = moment().blockAt(address);
  const Allocation* freed = block == nullptr ? history().freedAllocationAt(address, before(index_)) : nullptr;
  Range origin{address, 1};
  if (block != nullptr) origin = block->range;
  if (freed != nullptr) origin = freed->range;
  if (kNullPage.contains(address)) origin = kNullPage;
  const auto isOnLine = [&](std::string_view identifier) {
    return code().mentions(location().line, identifier) ? 2 : 0;
  };
  const Pointer* holder = nullptr;
  int best = 0;
  for (const Pointer& pointer : moment().pointers()) {
    if (pointer.state == PointerState::NotRecorded || !origin.contains(pointer.value)) continue;
    const std::string_view root = std::string_view(pointer.name).substr(0, pointer.name.find_first_of(".-["));
    const int likelihood = (pointer.value != 0 ? 1 : 0) + isOnLine(root) + isOnLine(lastIdentifier(pointer.name));
    if (likelihood > best) holder = &pointer;
    best = std::max(best, likelihood);
  }
  return describe(address, {}, holder, block);
}

const Allocation* Inquiry::outlivedBlock(const Pointer& pointer) const {
  const Block* home = moment().blockAt(pointer.location);
  if (home == nullptr || home->frame != 0 || home->variable->isParameter || home->name != pointer.name) return nullptr;
  const auto writes = history().writesTo({pointer.location, sizeof(Address)}, before(index_), 1);
  if (writes.empty() || history().step(writes.front().step).as<trace::Allocate>() == nullptr) return nullptr;
  const StepIndex setter = writes.front().step;
  const Allocation* block = history().allocationAt(pointer.value, after(setter));
  const bool outlived = block != nullptr && block->allocated == setter && !block->liveAt(before(index_));
  return outlived && !code().mayAssign(pointer.name, location().line) ? block : nullptr;
}

Target Inquiry::describe(Address address, Snippet text, const Pointer* holder, const Block* block) const {
  Target target{.address = address, .text = text, .holder = holder, .block = block};
  if (block == nullptr) target.freed = history().freedAllocationAt(address, before(index_));
  if (const Allocation* outlived = block != nullptr && holder != nullptr && holder->name == baseOf(text).name
                                       ? outlivedBlock(*holder)
                                       : nullptr) {
    target.freed = outlived;
    target.block = block = nullptr;
  }
  // An argument that names an array means the array, whatever else points to it.
  const bool namesBlock = block != nullptr && !text.empty() && holder != nullptr && holder->name != baseOf(text).name &&
                          !occurrencesOf(text.text, block->name).empty() && block->variable != nullptr;
  if (namesBlock) target.holder = holder = nullptr;

  if (holder != nullptr) {
    target.name = holder->name;
    target.element = replay::innermostElement(history(), type(holder->type).target);
  } else if (block != nullptr && !block->name.empty()) {
    target.name = block->name;
  } else if (!text.empty()) {
    target.name = text.bare().spelled();
  } else if (block != nullptr) {
    target.name = fmt::format("the block at {:#x}", block->range.address);
  } else {
    target.name = address == 0 ? "the pointer" : fmt::format("the memory at {:#x}", address);
  }
  const bool holderIsTheBlocks = holder != nullptr && type(target.element).size > 0;
  if (block == nullptr || holderIsTheBlocks) return target;
  target.element = replay::innermostElement(history(), block->type);
  const std::uint64_t size = type(target.element).size;
  if (size > 0 && (address - block->range.address) % size != 0 && type(target.element).kind == TypeKind::Struct) {
    target.element = moment().fieldAt(address).value_or(replay::Field()).type;
  }
  return target;
}

}  // namespace memlane::rules
