#include "core/scene/box.h"

#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace memlane::scene {
namespace {

constexpr double kWidestTitle = 210;
constexpr double kNarrowestRemarks = 215;
constexpr double kWidestHeading = 200;
constexpr double kBarWidth = 190;

void include(Rect& bounds, const Shapes& shapes) {
  for (const Shape& shape : shapes) {
    if (const auto* label = std::get_if<Label>(&shape)) bounds = bounds.united(label->rect.grown(1));
    if (const auto* line = std::get_if<Line>(&shape))
      bounds = bounds.united({line->points[0].x, line->points[0].y, 0, 0});
  }
}

/// Bytes with no elements to show: an empty block, or a range where there is no block.
Box barBox(const Workshop& workshop) {
  Cell cell = workshop.cell(Cell::Role::Strip, workshop.item.block.range);
  for (Face& face : cell.faces) face.text = sizeText(cell.bytes.size);
  cell.rect = {0, 0, kBarWidth * 0.7, kCellHeight};
  return {.grid = cell.rect, .cells = {cell}};
}

/// What was asked for above what there is, to one scale.
Box gaugeBox(const Workshop& workshop) {
  const Item& item = workshop.item;
  const auto largest = static_cast<double>(std::max({item.block.range.size, item.capacity, std::uint64_t{1}}));
  Box box;
  const auto addBar = [&](std::string_view name, std::uint64_t bytes, Tone tone) {
    const Face face{.tone = tone};
    const double width = std::max(kBarWidth * static_cast<double>(bytes) / largest, 3.0);
    box.cells.push_back(
        {.role = Cell::Role::Strip, .faces = {face, face}, .rect = {0, box.grid.height, width, kCellHeight}});
    box.trim.emplace_back(workshop.measurer.label({width + kCellInset, box.grid.height + (kCellHeight / 2)},
                                                  fmt::format("{} {}", sizeText(bytes), name), Font::SmallBold, tone));
    box.grid = {0, 0, kBarWidth, box.grid.height + kCellHeight + 6};
  };
  addBar("asked for", item.block.range.size, Tone::Wrong);
  if (item.capacity > 0) addBar("in all", item.capacity, toneOf(item.block.kind));
  return box;
}

Box bodyOf(const Workshop& workshop) {
  const Item& item = workshop.item;
  if (item.kind == Item::Kind::Kernel) return kernelBox(workshop);
  if (item.kind == Item::Kind::Gauge) return gaugeBox(workshop);
  if (item.kind == Item::Kind::Nowhere || item.block.range.size == 0) return barBox(workshop);
  if (workshop.detail.rows == 0) return chipBox(workshop);
  const bool single = item.block.range.size <= item.form.elementSize && item.form.element != 0;
  const bool spills = item.extent != item.block.range;
  const bool asList =
      (item.form.holdsPointers && !item.form.padded()) || (single && (item.block.variable != nullptr || !spills));
  return asList ? listBox(workshop) : tableBox(workshop);
}

Remark statusOf(const Workshop& workshop, Phase phase) {
  const Item& item = workshop.item;
  if (item.kind == Item::Kind::Kernel) {
    const trace::Launch& launch = *workshop.stage.step().as<trace::Launch>();
    return {fmt::format("<<<{}, {}>>>", extentText(launch.grid), extentText(launch.block))};
  }
  if (item.kind >= Item::Kind::Nowhere) return {};
  const std::string size = sizeText(item.block.range.size);
  if (item.kind == Item::Kind::OnChip) return {size};
  if (item.kind == Item::Kind::Freed || (item.vanishes && phase == Phase::After)) return {size + " · freed"};
  const replay::Block* now = workshop.stage.moment(phase).blockAt(item.block.range.address);
  if (now != nullptr && !now->reachable && !now->name.empty() && !item.appears && !item.vanishes) {
    return {size + " · unreachable", Tone::Wrong};
  }
  const std::string type = workshop.measurer.elide(typeText(workshop.stage.history(), item.block, item.form),
                                                   Font::Small, kWidestTitle * 0.7);
  const bool isScalar = item.block.variable != nullptr && item.block.range.size <= sizeof(Address);
  return {isScalar && item.extent == item.block.range ? type : fmt::format("{} · {}", type, size)};
}

/// The name at the left and the status at the right; on two lines, if one would be much wider than the cells.
void addHeading(Box& box, const Workshop& workshop) {
  const Measurer& measurer = workshop.measurer;
  const std::string title = measurer.elide(workshop.item.title, Font::Name, kWidestTitle);
  const std::array statuses{statusOf(workshop, Phase::Before), statusOf(workshop, Phase::After)};
  const double statusWidth =
      std::max(measurer.width(statuses[0].text, Font::Small), measurer.width(statuses[1].text, Font::Small));
  const double needed = std::ceil(measurer.width(title, Font::Name) + 12 + statusWidth);
  const bool twoLines = needed > std::max(box.grid.width, kWidestHeading);
  const bool oneColumn =
      std::ranges::all_of(box.cells, [&](const Cell& cell) { return cell.rect.width == box.grid.width; });
  if (oneColumn && !twoLines && needed > box.grid.width) {
    for (Cell& cell : box.cells) cell.rect.width = box.grid.width = needed;
  }
  const double y = box.bounds.y - 11;
  for (std::size_t phase = 0; phase < statuses.size(); ++phase) {
    const Point at{twoLines ? 0 : std::max(box.grid.width, needed), y};
    box.status.at(phase).emplace_back(measurer.label(at, statuses.at(phase).text, Font::Small, statuses.at(phase).tone,
                                                     twoLines ? Align::Left : Align::Right));
  }
  box.trim.emplace_back(measurer.label({0, twoLines ? y - lineHeight(Font::Small) : y}, title, Font::Name, Tone::Text));
}

void measure(Box& box) {
  box.bounds = box.grid;
  for (const Label& label : box.gutter) box.bounds = box.bounds.united(label.rect);
  for (const Shapes* shapes : {&box.trim, &box.status.front(), &box.status.back()}) include(box.bounds, *shapes);
  const auto leadsNowhere = [](const Face& face) {
    return face.link && face.link->state != replay::PointerState::Valid;
  };
  if (std::ranges::any_of(box.cells, [&](const Cell& cell) { return std::ranges::any_of(cell.faces, leadsNowhere); })) {
    box.bounds = box.bounds.united({box.grid.right(), box.grid.y, kStubLength + 4, 0});
  }
}

}  // namespace

Rect Cell::rectOf(Range part) const {
  constexpr double kThinnest = 5;
  if (part.contains(bytes) || bytes.size == 0) return rect;
  part = part.intersection(bytes);
  const double scale = rect.width / static_cast<double>(bytes.size);
  const double width = std::min(rect.width, std::max(static_cast<double>(part.size) * scale, kThinnest));
  return {std::min(rect.x + (static_cast<double>(part.address - bytes.address) * scale), rect.right() - width), rect.y,
          width, rect.height};
}

void Box::move(Point by) {
  bounds = bounds.moved(by);
  grid = grid.moved(by);
  for (Cell& cell : cells) cell.rect = cell.rect.moved(by);
  for (Label& label : gutter) label.rect = label.rect.moved(by);
  for (Shapes* shapes : {&trim, &status.front(), &status.back()}) append(*shapes, std::exchange(*shapes, {}), by);
}

const Cell& Box::cellNear(Address address) const {
  return *std::ranges::min_element(cells, {}, [&](const Cell& cell) -> std::uint64_t {
    if (cell.bytes.contains(address)) return 0;
    return address < cell.bytes.address ? cell.bytes.address - address : address - cell.bytes.end() + 1;
  });
}

bool Box::shows(Address address) const { return item->kind < Item::Kind::Kernel && item->extent.contains(address); }

Box boxOf(const Workshop& workshop) {
  Box box = bodyOf(workshop);
  if (box.cells.empty()) box = barBox(workshop);
  box.item = &workshop.item;
  measure(box);
  if (!box.isChip) {
    addHeading(box, workshop);
    measure(box);
    Rect area{0, box.grid.bottom() + 4, std::max(box.bounds.right(), kNarrowestRemarks), 0};
    for (const Remark& remark : workshop.item.remarks) {
      const bool wrong = remark.tone == Tone::Wrong;
      if (!wrong && workshop.detail.rows < 5) continue;
      area.y +=
          workshop.measurer.paragraph(box.trim, area, remark.text, wrong ? Font::SmallBold : Font::Small, remark.tone);
    }
    measure(box);
  }
  box.move({-std::floor(box.bounds.x), -std::floor(box.bounds.y)});
  return box;
}

}  // namespace memlane::scene
