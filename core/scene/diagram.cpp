#include "core/scene/diagram.h"

#include <fmt/format.h>

#include <cmath>
#include <ranges>

namespace memlane::scene {
namespace {

using replay::PointerState;

/// Draws one box at one time, in layers, so that a marked cell's outline is not covered by its neighbour's.
class BoxDrawing {
 public:
  BoxDrawing(const Stage& stage, const Box& box, const Motion& motion, const Measurer& measurer)
      : stage_(stage),
        box_(box),
        item_(*box.item),
        motion_(motion),
        measurer_(measurer),
        numbersRows_(box.isToScale &&
                     std::ranges::any_of(item_.marks, [](const Mark& mark) { return mark.region.rowCount() > 1; })) {}

  void drawInto(Shapes& shapes, const std::vector<Range>& selection) {
    for (const Cell& cell : box_.cells) {
      const Face& face = cell.face(motion_.phaseOf(cell.bytes));
      drawText(cell, face);
      if (cell.role == Cell::Role::Fold) {
        drawFold(cell);
        continue;
      }
      drawGround(cell, face);
      drawMarks(cell, face);
      if (face.link) drawStub(cell, *face.link);
      for (const Range range : selection) {
        if (range.overlaps(cell.bytes))
          text_.emplace_back(Panel{cell.rectOf(range), Tone::Text, Fill::None, Stroke::Thick});
      }
    }
    const double time = motion_.time();
    const double opacity = item_.appears ? time : item_.vanishes ? 1 - (0.7 * time) : 1;
    const Point slide{0, item_.appears ? -std::round(10 * (1 - time)) : 0};
    Shapes outlines = joinedOutlines();
    for (const Shapes* layer : {&ground_, &marks_, &wrong_, &outlines, &leaving_, &text_})
      append(shapes, *layer, slide, opacity);
    append(shapes, box_.trim, slide, item_.appears ? time : 1);
    append(shapes, box_.status.at(time >= 1 ? 1 : 0), slide, item_.appears ? time : 1);
    for (const Label& label : box_.gutter) append(shapes, {label}, slide, opacity);
  }

 private:
  [[nodiscard]] double radius() const { return box_.cells.size() == 1 ? 4 : 0; }

  void drawGround(const Cell& cell, const Face& face) {
    const bool isGone = item_.kind == Item::Kind::Freed || item_.kind == Item::Kind::Nowhere;
    const Stroke stroke = isGone ? Stroke::Dashed : Stroke::Thin;
    (face.tone == Tone::Wrong ? wrong_ : ground_)
        .emplace_back(
            Panel{cell.rect, face.tone, face.fill, stroke, cell.name.empty() ? face.pattern : Pattern::None, radius()});
    if (cell.name.empty() || face.pattern == Pattern::None) return;
    // A pattern keeps clear of the words.
    const double left = cell.rect.x + kCellInset + measurer_.width(cell.name, Font::SmallCode) + 2;
    const double right =
        cell.rect.right() - 2 - (face.text.empty() ? 0 : kCellInset + measurer_.width(face.text, Font::Code));
    ground_.emplace_back(Panel{{left, cell.rect.y + 1, right - left, cell.rect.height - 1},
                               face.tone,
                               Fill::None,
                               Stroke::None,
                               face.pattern});
  }

  void drawFold(const Cell& cell) {
    const auto wrong = [&](const Mark& mark) { return isWrong(mark, cell) && touches(mark.region, cell.bytes); };
    const bool allWrong = cell.outside && std::ranges::any_of(item_.marks, wrong);
    for (const double x : {cell.rect.x, cell.rect.right()}) {
      ground_.emplace_back(Line{
          {{x, cell.rect.y + 2}, {x, cell.rect.bottom() - 2}}, allWrong ? Tone::Wrong : Tone::Muted, Stroke::Dotted});
    }
  }

  /// Padding may be copied along with its rows, but not by a step that is known to be mistaken.
  [[nodiscard]] bool isWrong(const Mark& mark, const Cell& cell) const {
    return mark.kind == Mark::Kind::Wrong || cell.outside || item_.kind == Item::Kind::Nowhere ||
           (stage_.showsMistake() && cell.role == Cell::Role::Padding && item_.form.padded() && !item_.isAside);
  }

  void drawMarks(const Cell& cell, const Face& face) {
    constexpr std::size_t kMostParts = 16;
    std::size_t drawn = 0;
    for (const Mark& mark : item_.marks) {
      if (mark.kind == Mark::Kind::Wrong && numbersRows_) continue;
      const bool waits = mark.kind == Mark::Kind::Written ||
                         (mark.kind == Mark::Kind::Wrong && stage_.step().as<trace::HostAccess>() == nullptr);
      for (const RowPart& part : partsOf(mark.region, cell.bytes, kMostParts)) {
        if (mark.kind != Mark::Kind::Wrong && ++drawn > kMostParts) break;
        if (!waits || motion_.hasLanded(part.bytes.address)) drawMark(cell, face, mark, part);
      }
    }
    for (const Range part : motion_.leaving(cell.bytes)) {
      leaving_.emplace_back(
          Panel{cell.rectOf(part), Tone::Moving, Fill::Soft, Stroke::Medium, Pattern::None, radius()});
    }
  }

  void drawMark(const Cell& cell, const Face& face, const Mark& mark, const RowPart& part) {
    if (mark.kind == Mark::Kind::Sector) {
      // Neighbours differ in tone, so that their outlines stay apart.
      const Tone tone = mark.region.address / kSectorSize % 2 == 0 ? Tone::Text : Tone::Muted;
      return outlines_.push_back({cell.rectOf(part.bytes), tone, Fill::None, Stroke::Thick});
    }
    const bool wrong = isWrong(mark, cell) || face.tone == Tone::Wrong;
    const bool ghost = stage_.step().failed() && stage_.step().as<trace::Launch>() == nullptr;
    if (box_.isChip && part.bytes != cell.bytes) {
      // A part to scale would cut through the name.
      return outlines_.push_back(
          {cell.rect, wrong ? Tone::Wrong : Tone::Moving, Fill::None, Stroke::Medium, Pattern::None, radius()});
    }
    Panel panel{cell.rectOf(part.bytes),
                wrong ? Tone::Wrong : Tone::Moving,
                Fill::Soft,
                cell.outside && !numbersRows_ ? Stroke::None : Stroke::Thin,
                numbersRows_ || !cell.name.empty() ? Pattern::None : face.pattern,
                radius()};
    if (wrong || numbersRows_ || (mark.kind != Mark::Kind::Read && !mark.ghost))
      (wrong ? wrong_ : marks_).emplace_back(panel);
    if (numbersRows_) return drawRowNumber(panel.rect, part.row);
    if (stage_.focus().mode == ThreadFocus::Mode::Warp) return;
    if (cell.outside && cell.role == Cell::Role::Value) wrong_.emplace_back(Panel{panel.rect, Tone::Card, Fill::None});
    outlines_.push_back({panel.rect, panel.tone, Fill::None,
                         cell.outside || ghost || mark.ghost ? Stroke::Dashed : Stroke::Medium, Pattern::None,
                         radius()});
  }

  /// One outline goes round marked cells that adjoin, first along rows and then down.
  [[nodiscard]] Shapes joinedOutlines() {
    for (const bool down : {false, true}) {
      std::vector<Panel> joined;
      for (const Panel& panel : outlines_) {
        const Rect next = panel.rect;
        const auto before = std::ranges::find_if(joined, [&](const Panel& other) {
          const Rect last = other.rect;
          const bool follows = down ? last.x == next.x && last.width == next.width && last.bottom() == next.y
                                    : last.y == next.y && last.right() == next.x;
          return (follows || last.contains(next)) && other.tone == panel.tone && other.stroke == panel.stroke;
        });
        if (before == joined.end()) {
          joined.push_back(panel);
        } else {
          before->rect = before->rect.united(next);
        }
      }
      outlines_ = std::move(joined);
    }
    std::ranges::stable_sort(outlines_, {}, &Panel::tone);
    return {outlines_.begin(), outlines_.end()};
  }

  /// The same number on both sides of a copy shows where each row came from and went.
  void drawRowNumber(Rect rect, std::uint64_t row) {
    for (const std::string& text : {fmt::format("row {}", row), fmt::format("{}", row)}) {
      Label label = measurer_.label(rect.centre(), text, Font::SmallCode, Tone::Text, Align::Centre);
      if (label.rect.width + 4 > rect.width) continue;
      text_.emplace_back(std::move(label));
      return;
    }
  }

  void drawText(const Cell& cell, const Face& face) {
    const double y = cell.rect.centre().y;
    const bool isFold = cell.role == Cell::Role::Fold;
    const Tone tone =
        isFold || face.pattern == Pattern::NotRecorded || cell.role == Cell::Role::Many ? Tone::Muted : Tone::Text;
    if (!cell.name.empty()) {
      const Tone nameTone = box_.isChip || cell.outside ? Tone::Text : Tone::Muted;
      text_.emplace_back(measurer_.label({cell.rect.x + kCellInset, y}, cell.name, Font::SmallCode, nameTone));
    }
    if (face.text.empty()) return;
    const double right = cell.rect.right() - kCellInset - (face.link ? kDotRoom : 0);
    if (cell.name.empty()) {
      const double middle = (cell.rect.x + kCellInset + right) / 2;
      text_.emplace_back(
          measurer_.label({middle, y}, face.text, isFold ? Font::Small : Font::Code, tone, Align::Centre));
    } else {
      text_.emplace_back(measurer_.label({right, y}, face.text, Font::Code, tone, Align::Right));
    }
  }

  /// Each way of leading nowhere has an end of its own.
  void drawStub(const Cell& cell, const Link& link) {
    const Point dot{cell.rect.right() - (kDotRoom * 0.75), cell.rect.centre().y};
    Line stub{{dot, {cell.rect.right() + kStubLength - 4, dot.y}}, Tone::Pointer, Stroke::Medium, Tip::Dot};
    switch (link.state) {
      case PointerState::Null: stub.end = Tip::Bar; break;
      case PointerState::Dangling: stub.end = Tip::Ring; break;
      case PointerState::Overwritten:
        stub.tone = Tone::Wrong;
        stub.end = Tip::Cross;
        break;
      case PointerState::Valid: stub.points.back() = dot; break;
      default: stub = {stub.points, Tone::Muted, Stroke::Dotted, Tip::Dot}; break;
    }
    text_.emplace_back(std::move(stub));
  }

  const Stage& stage_;
  const Box& box_;
  const Item& item_;
  const Motion& motion_;
  const Measurer& measurer_;
  bool numbersRows_;
  Shapes ground_;
  Shapes marks_;
  Shapes wrong_;
  std::vector<Panel> outlines_;
  Shapes leaving_;
  Shapes text_;
};

Stage stageFor(const Recording& recording, StepIndex step, const View& view) {
  Stage stage(recording, step, view.stableAddresses);
  if (view.hidesOutcome) stage.hideOutcome();
  stage.focusOn(view.threads);
  return stage;
}

}  // namespace

Diagram::Diagram(std::shared_ptr<const Recording> recording, StepIndex step, const View& view, const Measurer& measurer)
    : recording_(std::move(recording)),
      measurer_(measurer),
      stage_(stageFor(*recording_, step, view)),
      caption_(captionOf(stage_)),
      cast_(castOf(stage_, view)),
      arrangement_(arrange(stage_, cast_, measurer, view)) {
  if (view.fillsRoom) {
    Size& size = arrangement_.size;
    size.height = std::max(size.height, std::floor(view.room.height * size.width / view.room.width));
    for (Shape& lane : arrangement_.lanes) std::get<Panel>(lane).rect.height = size.height;
  }
  arrows_ = routeArrows(stage_, arrangement_);
}

Shapes Diagram::draw(double time, const std::vector<Range>& selection, const Glide& glide) const {
  const Motion motion(stage_, time);
  const double ties = glide.opacityOfTies(arrangement_);
  Shapes shapes = glide.lanesOf(arrangement_);
  append(shapes, {arrangement_.labels.begin(), arrangement_.labels.end()}, {}, ties);
  for (const Box& box : arrangement_.boxes) {
    Shapes drawn;
    BoxDrawing(stage_, box, motion, measurer_).drawInto(drawn, selection);
    append(shapes, drawn, glide.offsetOf(box), glide.opacityOf(box));
  }
  for (const Arrow& arrow : std::views::reverse(arrows_)) {
    const Phase phase = arrow.cell != nullptr ? motion.phaseOf(arrow.cell->bytes) : Phase::After;
    append(shapes, arrow.shapes.at(static_cast<std::size_t>(phase)), {}, ties);
  }
  motion.drawFlight(shapes, arrangement_, measurer_);
  return shapes;
}

std::optional<Hit> Diagram::hit(Point point) const {
  const auto box = std::ranges::find_if(arrangement_.boxes, [&](const Box& box) { return box.bounds.contains(point); });
  if (box == arrangement_.boxes.end() || box->item->kind > Item::Kind::Freed) return std::nullopt;
  const auto cell = std::ranges::find_if(box->cells, [&](const Cell& cell) { return cell.rect.contains(point); });
  const Item& item = *box->item;
  if (cell == box->cells.end()) return Hit{&item, nullptr, {item.block.range.address, item.form.elementSize}};
  if (cell->role == Cell::Role::Value) return Hit{&item, &*cell, cell->bytes};
  const double part = box->isChip ? 0 : (point.x - cell->rect.x) / cell->rect.width;
  const auto offset = static_cast<std::uint64_t>(part * static_cast<double>(cell->bytes.size));
  const std::uint64_t size = item.form.elementSize;
  return Hit{&item, &*cell, cell->bytes.intersection({cell->bytes.address + (offset / size * size), size})};
}

}  // namespace memlane::scene
