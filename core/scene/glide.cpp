#include "core/scene/glide.h"

#include <cmath>

namespace memlane::scene {

Glide::Glide(const Arrangement& from, double seconds) {
  if (seconds >= kSeconds) return;
  const double part = seconds / kSeconds;
  from_ = &from;
  part_ = part * part * (3 - (2 * part));
}

const Box* Glide::earlier(const Box& box) const {
  if (from_ == nullptr) return &box;
  const auto found = std::ranges::find_if(from_->boxes, [&](const Box& other) {
    return other.item->kind == box.item->kind && other.item->block.range == box.item->block.range;
  });
  return found != from_->boxes.end() ? &*found : nullptr;
}

Shapes Glide::lanesOf(const Arrangement& arrangement) const {
  Shapes lanes = arrangement.lanes;
  if (from_ == nullptr || from_->lanes.size() != lanes.size()) return lanes;
  for (std::size_t lane = 0; lane < lanes.size(); ++lane) {
    const Rect was = std::get<Panel>(from_->lanes[lane]).rect;
    Rect& rect = std::get<Panel>(lanes[lane]).rect;
    rect.x = std::lerp(was.x, rect.x, part_);
    rect.width = std::lerp(was.width, rect.width, part_);
  }
  return lanes;
}

Point Glide::offsetOf(const Box& box) const {
  const Box* was = earlier(box);
  return was != nullptr ? Point{was->grid.x - box.grid.x, was->grid.y - box.grid.y} * (1 - part_) : Point{};
}

double Glide::opacityOf(const Box& box) const {
  // One that was a chip fades in like a new one, since at its full size it starts on top of its neighbours.
  const Box* was = earlier(box);
  return was != nullptr && (box.isChip || !was->isChip) ? 1 : part_ * part_;
}

double Glide::opacityOfTies(const Arrangement& arrangement) const {
  const auto keepsStill = [&](const Box& box) { return offsetOf(box) == Point{}; };
  return std::ranges::all_of(arrangement.boxes, keepsStill) ? 1 : std::pow(part_, 4);
}

}  // namespace memlane::scene
