#include "tests/ui/flaws.h"

namespace memlane::testing {
namespace {

using namespace scene;
using Flaws = std::vector<std::string>;

constexpr double kRounding = 0.01;

std::vector<Label> labelsOf(const Shapes& shapes) {
  std::vector<Label> labels;
  for (const Shape& shape : shapes) {
    if (const auto* label = std::get_if<Label>(&shape); label != nullptr && !label->text.empty())
      labels.push_back(*label);
  }
  return labels;
}

void checkBoxes(const Diagram& diagram, const std::vector<Label>& labels, Flaws& flaws) {
  const std::vector<Box>& boxes = diagram.arrangement().boxes;
  for (const Box& box : boxes) {
    const std::string& title = box.item->title;
    const auto holdsBox = [&](const Shape& lane) { return std::get<Panel>(lane).rect.contains(box.bounds); };
    if (std::ranges::none_of(diagram.arrangement().lanes, holdsBox)) flaws.push_back(title + " leaves its lane");
    for (const Box* other = boxes.data(); other != &box; ++other) {
      if (box.bounds.overlaps(other->bounds)) flaws.push_back(title + " overlaps " + other->item->title);
    }
    if (box.item->appears) continue;  // it slides into place
    for (const Cell& cell : box.cells) {
      for (const Label& label : labels) {
        const Rect text = label.rect.grown(-kRounding);
        if (cell.rect.overlaps(text) && !cell.rect.contains(text))
          flaws.push_back(label.text + " crosses a cell of " + title);
      }
    }
  }
}

void checkArrow(const Diagram& diagram, const Arrow& arrow, const Line& line, const std::vector<Label>& labels,
                Flaws& flaws) {
  const std::string name = "the arrow from " + arrow.from->item->title + " to " + arrow.to->item->title;
  for (std::size_t i = 1; i < line.points.size(); ++i) {
    const Rect segment =
        Rect{line.points[i - 1].x, line.points[i - 1].y}.united({line.points[i].x, line.points[i].y}).grown(0.5);
    for (const Box& box : diagram.arrangement().boxes) {
      const bool isOwnEnd = (i == 1 && &box == arrow.from) || (i + 1 == line.points.size() && &box == arrow.to);
      if (!isOwnEnd && box.bounds.overlaps(segment)) flaws.push_back(name + " goes through " + box.item->title);
    }
    for (const Label& label : labels) {
      if (label.rect.overlaps(segment)) flaws.push_back(name + " strikes out " + label.text);
    }
  }
}

}  // namespace

Flaws flawsIn(const Shapes& shapes, Size size) {
  Flaws flaws;
  const std::vector<Label> labels = labelsOf(shapes);
  for (const Label& label : labels) {
    const Rect text = label.rect.grown(-kRounding);
    if (!Rect{0, 0, size.width, size.height}.contains(text)) flaws.push_back(label.text + " is clipped");
    for (const Label* other = labels.data(); other != &label; ++other) {
      if (text.overlaps(other->rect)) flaws.push_back(label.text + " overlaps " + other->text);
    }
  }
  return flaws;
}

Flaws flawsIn(const Diagram& diagram) {
  Flaws flaws;
  for (const int phase : {0, 1}) {
    Shapes shapes = diagram.draw(phase);
    std::erase_if(shapes, [](const Shape& shape) {
      return std::holds_alternative<Label>(shape) && std::get<Label>(shape).opacity == 0;
    });
    std::ranges::copy(flawsIn(shapes, diagram.size()), std::back_inserter(flaws));
    const std::vector<Label> labels = labelsOf(shapes);
    checkBoxes(diagram, labels, flaws);
    for (const Arrow& arrow : diagram.arrows()) {
      const Shapes& lines = arrow.shapes.at(phase);
      if (!lines.empty()) checkArrow(diagram, arrow, std::get<Line>(lines.back()), labels, flaws);
    }
  }
  return flaws;
}

}  // namespace memlane::testing
