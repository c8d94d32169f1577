#include "core/scene/motion.h"

#include <cmath>
#include <numbers>

#include "core/scene/arrows.h"

namespace memlane::scene {
namespace {

constexpr std::uint64_t kMostPieces = 12;
constexpr double kArcHeight = 46;

std::uint64_t dividedUp(std::uint64_t amount, std::uint64_t by) { return (amount / by) + (amount % by != 0 ? 1 : 0); }

/// Whole rows or slices where there are any; words, or lines of words, where there are none.
std::uint64_t pieceSize(const Region& region) {
  const std::uint64_t bytes = std::max<std::uint64_t>(region.byteCount(), 1);
  std::uint64_t unit = bytes <= 4 * sizeof(Address) && bytes % 4 == 0 && bytes % 8 != 0 ? 4 : sizeof(Address);
  if (region.rowCount() > 1)
    unit = region.rowCount() > kMostPieces && region.depth > 1 ? bytes / region.depth : region.width;
  unit = std::clamp<std::uint64_t>(unit, 1, bytes);
  return std::min(dividedUp(dividedUp(bytes, unit), kMostPieces) * unit, bytes);
}

double between(double from, double to, double part) { return from + ((to - from) * part); }

/// The cells of one row that `bytes` starts in.
std::vector<const Cell*> cellsOf(const Box& box, Range bytes) {
  const Cell& first = box.cellNear(bytes.address);
  std::vector<const Cell*> cells{&first};
  for (const Cell& cell : box.cells) {
    if (cell.rect.y == first.rect.y && cell.rect.x > first.rect.x && cell.bytes.overlaps(bytes)) cells.push_back(&cell);
  }
  return cells;
}

Rect rectOf(const std::vector<const Cell*>& cells, Range bytes) {
  if (!cells.front()->bytes.overlaps(bytes)) return cells.front()->rect;
  Rect rect = cells.front()->rectOf(bytes);
  rect.width = cells.back()->rectOf(bytes).right() - rect.x;
  return rect;
}

}  // namespace

Motion::Motion(const Stage& stage, double time) : stage_(stage), time_(std::clamp(time, 0.0, 1.0)) {
  if (const auto* fill = stage.step().as<trace::Fill>()) destination_ = &fill->destination;
  if (const auto* copy = stage.step().as<trace::Copy>()) {
    destination_ = &copy->destination;
    source_ = &copy->source;
  }
  if (destination_ == nullptr) return;
  const std::uint64_t size = pieceSize(*destination_);
  const double pieces = time_ * static_cast<double>(dividedUp(destination_->byteCount(), size));
  flying_ = Range{static_cast<std::uint64_t>(pieces) * size, size}.intersection({0, destination_->byteCount()});
  progress_ = pieces - std::floor(pieces);
}

double Motion::seconds(const replay::Step& step) {
  const auto* copy = step.as<trace::Copy>();
  if (copy == nullptr) return step.as<trace::Launch>() != nullptr ? 1.4 : 0.9;
  return 0.7 + (0.3 * static_cast<double>(dividedUp(copy->source.byteCount(), pieceSize(copy->source))));
}

bool Motion::hasLanded(Address byte) const {
  if (time_ >= 1 || destination_ == nullptr) return time_ >= 0.5;
  const std::optional<std::uint64_t> ordinal = destination_->ordinalOf(byte);
  return !ordinal || *ordinal < flying_.address;
}

Phase Motion::phaseOf(Range cell) const {
  bool after = time_ >= (destination_ != nullptr ? 1 : 0.5);
  if (!after && destination_ != nullptr) {
    const std::vector<RowPart> parts = partsOf(*destination_, cell, 1);
    after = !parts.empty() && hasLanded(parts.front().bytes.end() - 1);
  }
  return after ? Phase::After : Phase::Before;
}

std::vector<Range> Motion::leaving(Range cell) const {
  std::vector<Range> ranges;
  if (source_ == nullptr || flying_.size == 0 || time_ <= 0) return ranges;
  const Address first = source_->addressOfOrdinal(flying_.address);
  const Range span{first, source_->addressOfOrdinal(flying_.end() - 1) + 1 - first};
  for (const RowPart& part : partsOf(*source_, cell.intersection(span), 4)) ranges.push_back(part.bytes);
  return ranges;
}

void Motion::drawFlight(Shapes& shapes, const Arrangement& arrangement, const Measurer& measurer) const {
  if (source_ == nullptr || flying_.size == 0 || time_ <= 0) return;
  const Box* from = boxAt(arrangement, source_->address);
  const Box* to = boxAt(arrangement, destination_->address);
  if (from == nullptr || to == nullptr) return;
  const std::uint64_t size = std::min(flying_.size, source_->width);
  const Range read{source_->addressOfOrdinal(flying_.address), size};
  const Range written{destination_->addressOfOrdinal(flying_.address), size};
  const std::vector<const Cell*> cells = cellsOf(*from, read);
  const Rect start = rectOf(cells, read);
  const Rect end = rectOf(cellsOf(*to, written), written);

  const double eased = progress_ * progress_ * (3 - (2 * progress_));
  const Rect now{between(start.x, end.x, eased),
                 std::max(between(start.y, end.y, eased) - (kArcHeight * std::sin(eased * std::numbers::pi)), 2.0),
                 between(start.width, end.width, eased), between(start.height, end.height, eased)};
  const bool refused = stage_.step().failed();
  shapes.emplace_back(Panel{now, Tone::Moving, refused ? Fill::None : Fill::Soft,
                            stage_.step().succeeded() ? Stroke::Medium : Stroke::Dashed, Pattern::None, 3});
  if (refused) return;
  for (const Cell* cell : cells) {
    const Rect part = cell->rect.x >= start.x && cell->rect.right() <= start.right() ? cell->rect : start;
    const double stretch = now.width / start.width;
    const std::string text = cell->role == Cell::Role::Value ? cell->face(Phase::Before).text
                             : cells.size() == 1             ? sizeText(flying_.size)
                                                             : "";
    Label label = measurer.label({now.x + ((part.centre().x - start.x) * stretch), now.centre().y}, text, Font::Code,
                                 Tone::Text, Align::Centre);
    if (label.rect.width <= std::min(part.width, cell->rect.width) * stretch) shapes.emplace_back(std::move(label));
  }
}

}  // namespace memlane::scene
