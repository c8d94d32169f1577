// Boxes with a line for each field: variables, structs, tables of pointers and a kernel's arguments.
#include <fmt/format.h>

#include "core/scene/box.h"
#include "core/scene/folding.h"
#include "core/scene/refusal.h"
#include "core/scene/slots.h"

namespace memlane::scene {
namespace {

constexpr double kNarrowest = 64;
constexpr double kWidestName = 150;
constexpr double kChipHeight = 22;
constexpr double kGapAtEdge = 5;

Cell::Role roleOf(const Slot& slot) {
  if (slot.kind == Slot::Kind::Padding) return Cell::Role::Padding;
  return slot.kind == Slot::Kind::Many ? Cell::Role::Many : Cell::Role::Value;
}

Box stacked(const Workshop& workshop, std::vector<Cell> cells, double height) {
  Box box;
  for (const Cell& cell : cells) box.grid.width = std::max({box.grid.width, workshop.widthFor(cell), kNarrowest});
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (i > 0 && cells[i].outside != cells[i - 1].outside) box.grid.height += kGapAtEdge;
    cells[i].rect = {0, box.grid.height, box.grid.width, cells[i].role == Cell::Role::Fold ? kFoldHeight : height};
    box.grid.height += cells[i].rect.height;
  }
  box.cells = std::move(cells);
  return box;
}

/// Numbers the lines of an item: words before its block, the slots of each element, and words after.
class Lines {
 public:
  explicit Lines(const Workshop& workshop)
      : workshop_(workshop),
        block_(workshop.item.block.range),
        elementSize_(workshop.item.form.elementSize),
        slots_(slotsOf(workshop.stage.history(), workshop.item.form.element, elementSize_)),
        word_(slots_.size() == 1 ? std::min(elementSize_, sizeof(Address)) : sizeof(Address)),
        before_((block_.address - workshop.item.extent.address) / word_),
        inside_(block_.size / elementSize_ * slots_.size() + (block_.size % elementSize_ != 0 ? 1 : 0)) {}

  [[nodiscard]] std::uint64_t count() const { return lineOf(workshop_.item.extent.end() - 1) + 1; }

  [[nodiscard]] std::uint64_t lineOf(Address address) const {
    if (address < block_.address) return before_ - std::min(before_, ((block_.address - address - 1) / word_) + 1);
    if (address >= block_.end()) return before_ + inside_ + ((address - block_.end()) / word_);
    const std::uint64_t offset = address - block_.address;
    const auto next = std::ranges::upper_bound(slots_, offset % elementSize_, {}, &Slot::offset);
    const std::uint64_t slot = next == slots_.begin() ? 0 : next - slots_.begin() - 1;
    return before_ + std::min((offset / elementSize_ * slots_.size()) + slot, inside_ - 1);
  }

  [[nodiscard]] Cell cellOf(Span span) const {
    if (!span.folded()) return cellOf(span.first);
    const Address first = bytesOf(span.first).address;
    Cell cell = workshop_.cell(Cell::Role::Fold, {first, bytesOf(span.first + span.count - 1).end() - first});
    const bool countable = slots_.size() == 1 && block_.contains(cell.bytes);
    for (Face& face : cell.faces)
      face.text = (countable ? numberText(span.count) : sizeText(cell.bytes.size)) + " more";
    return cell;
  }

 private:
  [[nodiscard]] bool inBlock(std::uint64_t line) const { return line >= before_ && line - before_ < inside_; }

  [[nodiscard]] Range bytesOf(std::uint64_t line) const {
    if (line < before_) return {block_.address - ((before_ - line) * word_), word_};
    if (!inBlock(line)) return {block_.end() + ((line - before_ - inside_) * word_), word_};
    const std::uint64_t element = (line - before_) / slots_.size();
    const Slot& slot = slots_[(line - before_) % slots_.size()];
    return block_.intersection({block_.address + (element * elementSize_) + slot.offset, slot.size});
  }

  [[nodiscard]] Cell cellOf(std::uint64_t line) const {
    const Range bytes = bytesOf(line);
    if (!inBlock(line)) return workshop_.cell(Cell::Role::Value, bytes);
    const Slot& slot = slots_[(line - before_) % slots_.size()];
    Cell cell = workshop_.cell(roleOf(slot), bytes, bytes.size == slot.size ? slot.type : 0);
    if (slot.kind == Slot::Kind::Padding) {
      cell.name = "padding " + sizeText(bytes.size);
      return cell;
    }
    std::string name = slot.path;
    if (block_.size > elementSize_) name.insert(0, fmt::format("[{}]", (line - before_) / slots_.size()));
    cell.name = workshop_.measurer.elide(name, Font::SmallCode, kWidestName);
    return cell;
  }

  const Workshop& workshop_;
  Range block_;
  std::uint64_t elementSize_;
  std::vector<Slot> slots_;
  std::uint64_t word_;
  std::uint64_t before_;
  std::uint64_t inside_;
};

/// A small struct, such as a dim3, as one cell; none if its values are too long for a chip.
std::optional<Cell> briefFieldsOf(const Workshop& workshop) {
  constexpr std::size_t kMostLetters = 11;
  const Item& item = workshop.item;
  if (item.block.range.size != item.form.elementSize || item.form.holdsPointers) return std::nullopt;
  const Cell cell = workshop.cell(Cell::Role::Value, item.block.range, item.form.element);
  const auto isBrief = [](const Face& face) {
    return face.text.size() <= kMostLetters && face.text.find(',') != std::string::npos;
  };
  return std::ranges::all_of(cell.faces, isBrief) ? std::optional(cell) : std::nullopt;
}

std::vector<Cell> argumentCells(const Workshop& workshop, const trace::Launch& launch) {
  const replay::History& history = workshop.stage.history();
  const std::vector<trace::Parameter>& parameters = history.kernel(launch.kernel).parameters;
  std::vector<Cell> cells;
  for (std::size_t i = 0; i < launch.arguments.size(); ++i) {
    const trace::Bytes& argument = launch.arguments[i];
    trace::Parameter parameter = i < parameters.size() ? parameters[i] : trace::Parameter{};
    if (parameter.name.empty()) parameter.name = fmt::format("argument {}", i + 1);
    for (const Slot& slot : slotsOf(history, parameter.type, argument.size())) {
      if (slot.kind != Slot::Kind::Value || slot.offset + slot.size > argument.size()) continue;
      const auto first = argument.begin() + static_cast<std::ptrdiff_t>(slot.offset);
      const Face face = workshop.argumentFace(slot.type, {first, first + static_cast<std::ptrdiff_t>(slot.size)});
      cells.push_back({.name = workshop.measurer.elide(parameter.name + slot.path, Font::SmallCode, kWidestName),
                       .faces = {face, face}});
    }
  }
  return cells;
}

}  // namespace

Box listBox(const Workshop& workshop) {
  const Lines lines(workshop);
  std::vector<std::uint64_t> anchors;
  for (const Address anchor : workshop.anchors()) anchors.push_back(lines.lineOf(anchor));
  std::vector<Cell> cells;
  // Once something has to be left out, a few lines say as much as many.
  constexpr std::size_t kFewLines = 7;
  const std::size_t budget =
      lines.count() <= workshop.detail.rows ? workshop.detail.rows : std::min(workshop.detail.rows, kFewLines);
  for (const Span span : fold(lines.count(), anchors, budget)) cells.push_back(lines.cellOf(span));
  return stacked(workshop, std::move(cells), kCellHeight);
}

Box chipBox(const Workshop& workshop) {
  const Item& item = workshop.item;
  const Range block = item.block.range;
  const std::vector<Slot> slots = slotsOf(workshop.stage.history(), item.form.element, item.form.elementSize);
  Cell cell;
  if (block.size == item.form.elementSize && slots.size() == 1) {
    cell = workshop.cell(Cell::Role::Value, {block.address + slots[0].offset, slots[0].size}, slots[0].type);
  } else if (const std::optional<Cell> fields = briefFieldsOf(workshop)) {
    cell = *fields;
  } else {
    cell = workshop.cell(Cell::Role::Strip, block);
    for (Face& face : cell.faces) face.text = sizeText(block.size);
    if (!item.block.reachable && !item.block.name.empty() && !item.appears && !item.vanishes)
      cell.faces.back().text = "unreachable";
  }
  cell.name = workshop.measurer.elide(item.title, Font::SmallCode, kWidestName);
  Box box = stacked(workshop, {cell}, kChipHeight);
  box.isChip = true;
  return box;
}

Box kernelBox(const Workshop& workshop) {
  const trace::Launch& launch = *workshop.stage.step().as<trace::Launch>();
  std::vector<Cell> cells = argumentCells(workshop, launch);
  if (const std::size_t room = std::max<std::size_t>(workshop.detail.rows, 3); cells.size() > room) {
    std::ranges::stable_partition(cells, [](const Cell& cell) { return cell.faces[0].link.has_value(); });
    std::ranges::stable_partition(cells, [](const Cell& cell) { return cell.faces[0].tone == Tone::Wrong; });
    const Face rest{fmt::format("{} more", cells.size() - room + 1), Tone::Muted, Fill::None};
    cells.resize(room);
    cells.back() = {.role = Cell::Role::Fold, .faces = {rest, rest}};
  }
  const rules::Finding* finding = workshop.stage.finding();
  if (const bool refused = finding != nullptr && workshop.stage.step().failed(); refused || cells.empty()) {
    const std::optional<BadExtent> bad = badExtentOf(workshop.stage.step());
    const Face grid{extentText(launch.grid), bad && bad->inGrid ? Tone::Wrong : Tone::Device};
    const Face block{extentText(launch.block), bad && !bad->inGrid ? Tone::Wrong : Tone::Device};
    cells.insert(cells.begin(),
                 {{.name = "blocks", .faces = {grid, grid}}, {.name = "threads", .faces = {block, block}}});
  }
  return stacked(workshop, std::move(cells), kCellHeight);
}

}  // namespace memlane::scene
