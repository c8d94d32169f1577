// What each cell says. Bytes that the trace does not hold are never guessed.
#include <fmt/format.h>

#include <cmath>
#include <cstring>

#include "core/scene/box.h"

namespace memlane::scene {
namespace {

using replay::ByteState;
using replay::PointerState;

constexpr std::uint64_t kLargestValue = 64;
constexpr double kWidestText = 170;

Address wordOf(const trace::Bytes& bytes) {
  Address value = 0;
  if (!bytes.empty()) std::memcpy(&value, bytes.data(), std::min(bytes.size(), sizeof value));
  return value;
}

Face patterned(Tone tone, Pattern pattern) { return {.tone = tone, .fill = Fill::None, .pattern = pattern}; }

Face pointerFace(const Stage& stage, Address value, PointerState state, MemoryKind keptIn, Phase phase) {
  Face face{.tone = Tone::Pointer, .link = Link{value, state}};
  const replay::Block* target = stage.moment(phase).blockAt(value);
  if (target == nullptr && state == PointerState::Valid) target = stage.moment(phase).blockAt(value - 1);
  if (state == PointerState::Null) {
    face.text = "null";
  } else if (state == PointerState::Dangling) {
    face.text = "freed";
  } else if (target == nullptr) {
    face.text = "elsewhere";
    face.link->state = PointerState::Elsewhere;
  } else {
    face.text = stage.addresses().text(value, target->allocation, target->kind);
    face.link->wrongSide = trace::isDevice(keptIn) && trace::isPageable(target->kind);
  }
  return face;
}

/// Bytes that a copy put where they do not belong, as the values that they were.
std::string foreignText(const Stage& stage, Range range, const trace::Bytes& bytes, Phase phase) {
  const trace::TypeId type = stage.copiedType(range, phase);
  const trace::Type& described = stage.history().type(type);
  const std::size_t size = described.size;
  if (size < 2 || bytes.size() % size != 0 || described.kind == trace::TypeKind::Pointer) {
    return cellText(stage.history(), 0, bytes);
  }
  std::vector<std::string> values;
  for (auto at = bytes.begin(); at != bytes.end(); at += static_cast<std::ptrdiff_t>(size)) {
    values.push_back(cellText(stage.history(), type, trace::Bytes(at, at + static_cast<std::ptrdiff_t>(size))));
  }
  return fmt::format("{}", fmt::join(values, ", "));
}

bool writes(const Item& item, Range range) {
  return std::ranges::any_of(item.marks, [&](const Mark& mark) {
    return mark.kind == Mark::Kind::Written && !mark.ghost && touches(mark.region, range);
  });
}

bool isField(const Stage& stage, const Cell& cell) {
  const auto field = stage.moment(Phase::Before).fieldAt(cell.bytes.address);
  return field && field->type == cell.type;
}

/// Whether a mistaken copy has just put a pointer into a cell that is meant for a number.
bool receivedPointer(const Stage& stage, const Cell& cell) {
  const auto* copy = stage.showsMistake() && stage.step().succeeded() ? stage.step().as<trace::Copy>() : nullptr;
  const auto ordinal = copy != nullptr ? copy->destination.ordinalOf(cell.bytes.address) : std::nullopt;
  return ordinal && cell.bytes.size == sizeof(Address) &&
         stage.moment(Phase::Before).pointerAt(copy->source.addressOfOrdinal(*ordinal)) != nullptr;
}

/// A stream, an event or a library's context: a pointer to a type that the program cannot see into.
bool isHandle(const replay::History& history, trace::TypeId pointer) {
  const trace::Type& type = history.type(pointer);
  return type.target != 0 && history.type(type.target).size == 0;
}

Face valueFace(const Stage& stage, const Item& item, const Cell& cell, Phase phase) {
  const Tone tone = toneOf(item.block.kind);
  const bool isPointer = stage.history().type(cell.type).kind == trace::TypeKind::Pointer;
  const bool landed = cell.outside && phase == Phase::After && writes(item, cell.bytes);
  const bool isReached = item.extent.overlaps(cell.bytes) && stage.step().succeeded();
  if (cell.outside && !landed && (!isReached || !isField(stage, cell)))
    return {.tone = Tone::Faint, .fill = Fill::None};

  if (isPointer && phase == Phase::After && stage.takesResult(cell.bytes.address)) {
    const Address result = stage.step().result.value_or(trace::Result{}).address;
    return pointerFace(stage, result, PointerState::Valid, item.block.kind, phase);
  }
  const replay::Contents contents = stage.history().read(cell.bytes, {stage.index(), phase});
  const auto has = [&](ByteState state) { return std::ranges::find(contents.states, state) != contents.states.end(); };
  if (has(ByteState::NeverWritten)) return patterned(tone, Pattern::NeverWritten);
  if (has(ByteState::NotRecorded)) return {"?", tone, Fill::None, Pattern::NotRecorded};
  const Address value = wordOf(contents.bytes);
  if (!isPointer && phase == Phase::After && receivedPointer(stage, cell)) {
    return {pointerFace(stage, value, stage.stateOf(value, phase), MemoryKind::Heap, phase).text, Tone::Wrong};
  }
  if (!isPointer) {
    const bool foreign = landed && stage.copiedType(cell.bytes, phase) != 0;
    return {foreign ? foreignText(stage, cell.bytes, contents.bytes, phase)
                    : cellText(stage.history(), cell.type, contents.bytes),
            tone};
  }
  const replay::Pointer* known = stage.moment(phase).pointerAt(cell.bytes.address);
  const PointerState state = known != nullptr ? known->state : stage.stateOf(value, phase);
  if (state == PointerState::Elsewhere && isHandle(stage.history(), cell.type)) return {"handle", tone};
  if (state != PointerState::Overwritten) return pointerFace(stage, value, state, item.block.kind, phase);
  return {
      .text = foreignText(stage, cell.bytes, contents.bytes, phase), .tone = Tone::Wrong, .link = Link{value, state}};
}

/// "1:30" is thread 30 of block 1, and "×8" stands for eight threads.
std::string threadLabel(const replay::Step& step, Range bytes) {
  const std::vector<Thread> threads = usersOf(step, bytes).threads;
  if (threads.size() != 1) return threads.empty() ? "" : fmt::format("×{}", threads.size());
  const trace::Launch& launch = *step.as<trace::Launch>();
  const auto brief = [](trace::Dim3 index, trace::Dim3 extent) {
    if (extent.z > 1) return fmt::format("{},{},{}", index.x, index.y, index.z);
    return extent.y > 1 ? fmt::format("{},{}", index.x, index.y) : fmt::format("{}", index.x);
  };
  const trace::ThreadIndex index = indexOf(threads.front(), launch);
  return (volume(launch.grid) > 1 ? brief(index.block, launch.grid) + ":" : "") + brief(index.thread, launch.block);
}

Face faceOf(const Stage& stage, const Item& item, const Cell& cell, Phase phase) {
  if (cell.role == Cell::Role::Fold) return {.tone = Tone::Muted, .fill = Fill::None};
  if (cell.role == Cell::Role::Padding) return patterned(Tone::Faint, Pattern::Padding);
  if (item.kind == Item::Kind::Freed || item.kind == Item::Kind::Nowhere)
    return {.tone = Tone::Muted, .fill = Fill::None};
  const Tone tone = toneOf(item.block.kind);
  const bool isValue = cell.role == Cell::Role::Value && cell.bytes.size <= kLargestValue;
  if (cell.outside && (!isValue || item.kind == Item::Kind::OnChip)) return {.tone = Tone::Faint, .fill = Fill::None};
  if (item.kind == Item::Kind::OnChip) return {.tone = tone};
  if (item.appears && stage.step().call.name == "malloc") return patterned(tone, Pattern::NeverWritten);
  if (item.appears) phase = Phase::After;
  if (item.vanishes) phase = Phase::Before;
  if (isValue && stage.focus().mode == ThreadFocus::Mode::Grid && !item.marks.empty()) {
    return {threadLabel(stage.step(), cell.bytes), tone};
  }
  if (isValue) return valueFace(stage, item, cell, phase);
  const std::vector<Range> unwritten = stage.history().neverWritten(cell.bytes, {stage.index(), phase});
  if (unwritten.size() == 1 && unwritten.front() == cell.bytes) return patterned(tone, Pattern::NeverWritten);
  return {.tone = tone};
}

}  // namespace

Cell Workshop::cell(Cell::Role role, Range bytes, trace::TypeId type) const {
  Cell cell{.role = role, .bytes = bytes, .type = type, .outside = !item.block.range.overlaps(bytes)};
  if (cell.outside && role == Cell::Role::Value && type == 0) {
    // What lies beyond a block may be a neighbour with a name and a type of its own.
    const auto field = stage.moment(Phase::Before).fieldAt(bytes.address);
    const Address start = item.block.range.address;
    cell.name =
        bytes.address > start ? fmt::format("+{}", bytes.address - start) : fmt::format("-{}", start - bytes.address);
    if (field && !field->inLibraryClass && stage.step().succeeded()) {
      cell.name = measurer.elide(field->path, Font::SmallCode, kWidestText);
      if (stage.history().type(field->type).size == bytes.size) cell.type = field->type;
    }
  }
  for (const Phase phase : {Phase::Before, Phase::After}) {
    Face& face = cell.faces.at(static_cast<std::size_t>(phase));
    face = faceOf(stage, item, cell, phase);
    if (role == Cell::Role::Many) face.text = "…";
    face.text = measurer.elide(face.text, Font::Code, kWidestText);
  }
  return cell;
}

Face Workshop::argumentFace(trace::TypeId type, const trace::Bytes& bytes) const {
  const Address value = wordOf(bytes);
  const PointerState state = stage.stateOf(value, Phase::Before);
  const bool looksLikePointer = type == 0 && bytes.size() == sizeof(Address) && state == PointerState::Valid;
  if (stage.history().type(type).kind != trace::TypeKind::Pointer && !looksLikePointer) {
    // With no type, a word's bytes in their order would be misread as a number.
    if (type == 0 && bytes.size() <= sizeof value) return {fmt::format("{:#x}", value), Tone::Device};
    return {measurer.elide(cellText(stage.history(), type, bytes), Font::Code, kWidestText), Tone::Device};
  }
  Face face = pointerFace(stage, value, state, MemoryKind::Device, Phase::Before);
  const auto blames = [&](const trace::KernelFault& fault) {
    using enum trace::KernelFault::Kind;
    return fault.pointer == value && (fault.kind == NoBlock || fault.kind == Freed);
  };
  if (std::ranges::any_of(stage.step().faults, blames)) face.tone = Tone::Wrong;
  return face;
}

double Workshop::widthFor(const Cell& cell) const {
  double width = 0;
  for (const Face& face : cell.faces) {
    width = std::max(width, measurer.width(face.text, Font::Code) + (face.link ? kDotRoom : 0));
  }
  if (!cell.name.empty()) width += measurer.width(cell.name, Font::SmallCode) + kCellInset + 4;
  return std::ceil(width + (2 * kCellInset));
}

std::vector<Address> Workshop::anchors() const {
  constexpr std::size_t kMostOfAKind = 2;
  std::vector<Address> firsts;
  std::vector<Address> lasts;
  for (const Mark::Kind kind : {Mark::Kind::Current, Mark::Kind::Wrong, Mark::Kind::Written, Mark::Kind::Read}) {
    std::size_t found = 0;
    for (const Mark& mark : item.marks) {
      if (mark.kind != kind || found++ >= kMostOfAKind) continue;
      const Range span = mark.region.span().intersection(item.extent);
      firsts.push_back(span.address);
      lasts.push_back(span.end() - 1);
    }
  }
  const Range block = item.block.range;
  std::vector<Address> anchors(firsts.begin(), firsts.begin() + (firsts.empty() ? 0 : 1));
  anchors.insert(anchors.end(), {block.address, block.end() - 1});
  if (item.extent.end() > block.end()) anchors.insert(anchors.end(), {block.end(), item.extent.end() - 1});
  anchors.insert(anchors.end(), firsts.begin(), firsts.end());
  if (item.isSubject) {
    const std::vector<Range> unwritten = stage.history().neverWritten(block, replay::after(stage.index()));
    if (!unwritten.empty()) anchors.push_back(unwritten.front().address);
  }
  anchors.insert(anchors.end(), lasts.begin(), lasts.end());
  return anchors;
}

}  // namespace memlane::scene
