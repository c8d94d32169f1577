#include "core/scene/form.h"

#include <fmt/format.h>

#include "core/scene/launch_shape.h"

namespace memlane::scene {
namespace {

using trace::TypeKind;

bool holdsPointers(const replay::History& history, trace::TypeId id, int depth = 0) {
  constexpr int kDeepest = 12;  // a damaged trace may have a type that contains itself
  const trace::Type& type = history.type(id);
  if (type.kind == TypeKind::Pointer) return true;
  if (depth == kDeepest) return false;
  if (type.kind == TypeKind::Array) return holdsPointers(history, type.target, depth + 1);
  return std::ranges::any_of(
      type.members, [&](const trace::Member& member) { return holdsPointers(history, member.type, depth + 1); });
}

void setElement(Form& form, const replay::History& history, trace::TypeId type) {
  if (history.type(type).size == 0) return;
  form.element = type;
  form.elementSize = history.type(type).size;
  form.holdsPointers = holdsPointers(history, type);
}

/// Takes rows only if they tile the block with whole elements.
bool setRows(Form& form, Range block, std::uint64_t width, std::uint64_t pitch) {
  if (width == 0 || pitch < width || width % form.elementSize != 0 || pitch > block.size || block.size % pitch != 0) {
    return false;
  }
  form.width = width;
  form.pitch = pitch;
  return true;
}

/// The array inside a std::array or the like; any other type itself.
trace::TypeId unwrapped(const replay::History& history, trace::TypeId id) {
  const trace::Type& type = history.type(id);
  const bool wraps = type.hidesMembers && type.members.size() == 1;
  return wraps && history.type(type.members.front().type).kind == TypeKind::Array ? type.members.front().type : id;
}

Form declaredForm(const replay::History& history, const replay::Block& block) {
  Form form;
  const trace::TypeId declared = unwrapped(history, block.type);
  setElement(form, history, replay::innermostElement(history, declared));
  std::vector<std::uint64_t> counts;
  if (history.type(declared).size != block.range.size) counts.push_back(0);  // several of that type
  for (const trace::Type* type = &history.type(declared); type->kind == TypeKind::Array && counts.size() < 8;
       type = &history.type(type->target)) {
    counts.push_back(type->count);
  }
  if (counts.size() >= 2)
    setRows(form, block.range, counts.back() * form.elementSize, counts.back() * form.elementSize);
  if (counts.size() >= 3 && form.hasRows()) form.rowsInSlice = counts[counts.size() - 2];
  if (block.allocation == nullptr) return form;

  if (const auto& note = block.allocation->annotation; note && note->rows > 1) {
    const std::uint64_t width = note->columns * form.elementSize;
    form.columnMajor = setRows(form, block.range, width, std::max(note->pitch, width)) && note->columnMajor;
  }
  if (const auto& rows = block.allocation->rows; rows && rows->width > 0 && rows->pitch >= rows->width) {
    if (rows->width % form.elementSize != 0) form = {};
    form.width = rows->width;
    form.pitch = rows->pitch;
    form.rowsInSlice = rows->depth > 1 ? rows->height : 0;
  }
  return form;
}

void learnFromLaunch(Form& form, const replay::Step& launch, Range block) {
  if (form.hasRows() || form.holdsPointers || form.element == 0) return;
  for (const std::uint64_t columns : columnsSuggestedBy(launch, block, form.elementSize)) {
    if (setRows(form, block, columns * form.elementSize, columns * form.elementSize)) return;
  }
}

/// The declared form, with the rows that the first launch to be given the block suggests.
Form launchedForm(const replay::History& history, const replay::Block& block) {
  constexpr StepIndex kStepsToSearch = 200;
  Form form = declaredForm(history, block);
  if (block.allocation == nullptr) return form;
  const StepIndex born = block.allocation->from.step;
  const StepIndex end = std::min({born + kStepsToSearch, block.allocation->until.step, history.stepCount()});
  for (StepIndex step = born; step < end; ++step) {
    const auto* launch = history.step(step).as<trace::Launch>();
    if (launch == nullptr || std::ranges::count(replay::wordsOf(*launch), block.range.address) == 0) continue;
    learnFromLaunch(form, history.step(step), block.range);
    break;
  }
  return form;
}

void learnFromCopy(Form& form, const Stage& stage, StepIndex step, const trace::Copy& copy, Range block) {
  const bool isSource = copy.source.address == block.address;
  if (!isSource && copy.destination.address != block.address) return;
  const Region& own = isSource ? copy.source : copy.destination;
  const replay::Block* other =
      stage.momentAt(replay::before(step)).blockAt((isSource ? copy.destination : copy.source).address);
  const Form others = other != nullptr ? launchedForm(stage.history(), *other) : Form{};
  if (form.element == 0 && !others.holdsPointers && form.width % others.elementSize == 0) {
    setElement(form, stage.history(), others.element);
  }
  if (form.hasRows()) return;
  if (others.padded() && block.size == other->range.size / others.pitch * others.width) {
    setRows(form, block, others.width, others.width);
    return;
  }
  if (stage.recording().findingAt(step) != nullptr) return;  // its own numbers may be the mistake
  if (own.rowCount() > 1) {
    // A copy of part of each row says where rows start, but not that the rest is padding.
    if (setRows(form, block, own.pitch, own.pitch) && own.depth > 1) form.rowsInSlice = own.slicePitch / own.pitch;
  } else if (other != nullptr && other->range.size == block.size && !others.padded()) {
    setRows(form, block, others.width, others.width);
  }
}

void learnFromStep(Form& form, const Stage& stage, StepIndex index, Range block) {
  const replay::Step& step = stage.history().step(index);
  if (const auto* copy = step.as<trace::Copy>()) learnFromCopy(form, stage, index, *copy, block);
  if (form.hasRows() || form.holdsPointers) return;
  if (step.as<trace::Launch>() != nullptr) learnFromLaunch(form, step, block);
  if (const auto* library = step.as<trace::LibraryCall>()) {
    for (const trace::Operand& operand : library->operands) {
      if (operand.region.address != block.address || operand.region.height <= 1) continue;
      form.columnMajor = setRows(form, block, operand.region.pitch, operand.region.pitch);
    }
  }
}

}  // namespace

Form formOf(const Stage& stage, const replay::Block& block, bool searchUses) {
  constexpr std::size_t kUsesToSearch = 3;
  if (!searchUses || block.allocation == nullptr) return declaredForm(stage.history(), block);
  Form form = launchedForm(stage.history(), block);
  // The block's whole life is searched, so that it has one shape at every step.
  const replay::When last =
      std::min(replay::before(block.allocation->until.step), replay::after(stage.history().stepCount() - 1));
  std::vector<StepIndex> uses;
  for (const replay::Write& write : stage.history().writesTo(block.range, last, kUsesToSearch)) {
    uses.push_back(write.step);
  }
  uses.push_back(stage.index());
  for (const StepIndex use : uses) {
    if (!form.hasRows() || form.element == 0) learnFromStep(form, stage, use, block.range);
  }
  return form;
}

std::uint64_t columnsIn(const std::vector<Reshaping>& shapes, std::string_view title) {
  const auto found = std::ranges::find(shapes, title, &Reshaping::block);
  return found != shapes.end() ? found->columns : 0;
}

std::string typeText(const replay::History& history, const replay::Block& block, const Form& form) {
  if (block.variable != nullptr) return history.type(block.type).name;
  const std::string element = form.element != 0 ? history.type(form.element).name : "bytes";
  const std::uint64_t count = block.range.size / form.elementSize;
  if (!form.hasRows() || block.range.size % form.pitch != 0)
    return count == 1 || form.element == 0 ? element : fmt::format("{}[{}]", element, count);
  const std::uint64_t rows = block.range.size / form.pitch;
  const std::uint64_t columns = form.width / form.elementSize;
  if (form.rowsInSlice == 0) return fmt::format("{}[{}][{}]", element, rows, columns);
  return fmt::format("{}[{}][{}][{}]", element, rows / form.rowsInSlice, form.rowsInSlice, columns);
}

}  // namespace memlane::scene
