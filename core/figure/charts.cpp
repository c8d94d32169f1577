#include "core/figure/charts.h"

#include <cmath>

#include "core/replay/moment.h"
#include "core/scene/wording.h"

namespace memlane::figure {
namespace {

using namespace scene;

constexpr double kInset = 22;

/// The whole device if the run ever fills much of it, or else the part that it uses.
Range mappedRange(const replay::History& history) {
  Address first = std::numeric_limits<Address>::max();
  Address end = 0;
  for (const replay::Allocation& allocation : history.allocations()) {
    if (allocation.kind != MemoryKind::Device) continue;
    first = std::min(first, allocation.range.address);
    end = std::max(end, allocation.range.end());
  }
  if (end <= first) return {0, std::max<std::uint64_t>(history.device().capacity, 1)};
  const std::uint64_t used = end - first;
  return {first, history.device().capacity / 4 <= used ? std::max(history.device().capacity, used) : used};
}

void addPiece(Shapes& shapes, const Panel& panel, const std::string& name, std::uint64_t size,
              const Measurer& measurer) {
  shapes.emplace_back(panel);
  const Point centre = panel.rect.centre();
  for (const Label& label :
       {measurer.label(centre - Point{0, 10}, name, Font::Name, Tone::Text, Align::Centre),
        measurer.label(centre + Point{0, 10}, sizeText(size), Font::Code, Tone::Text, Align::Centre)}) {
    if (label.rect.width + 4 <= panel.rect.width) shapes.emplace_back(label);
  }
}

}  // namespace

Shapes deviceMapOf(const Slide& slide, Size room, const Measurer& measurer) {
  constexpr double kBarHeight = 58;
  const replay::History& history = slide.recording->history;
  const replay::Step& step = history.step(slide.step);
  const Range mapped = mappedRange(history);
  const double top = std::max(std::floor((room.height / 2) - kBarHeight - 4), 40.0);
  const auto rectOf = [&](Range range) {
    const auto xOf = [&](Address address) {
      const double part = static_cast<double>(address - mapped.address) / static_cast<double>(mapped.size);
      return std::round(kInset + (std::min(part, 1.0) * (room.width - (2 * kInset))));
    };
    return Rect{xOf(range.address), top, std::max(xOf(range.end()) - xOf(range.address), 1.0), kBarHeight};
  };
  Shapes shapes{
      Panel{.rect = {0, 0, room.width, room.height}, .radius = 9},
      measurer.label({kInset, 19}, "DEVICE · " + sizeText(mapped.size) + " to scale", Font::SmallBold, Tone::Device)};
  Address next = mapped.address;
  const auto addGapTo = [&](Address end) {
    if (end > next)
      addPiece(shapes, {rectOf({next, end - next}), Tone::Faint, Fill::None}, "free", end - next, measurer);
  };
  const replay::Moment moment(history, slide.asks ? replay::before(slide.step) : replay::after(slide.step));
  for (const replay::Block& block : moment.blocks()) {
    if (block.kind != MemoryKind::Device) continue;
    addGapTo(block.range.address);
    const bool isNew = block.allocation != nullptr && block.allocation->allocated == slide.step;
    addPiece(shapes, {rectOf(block.range), isNew ? Tone::Moving : Tone::Device}, block.name, block.range.size,
             measurer);
    next = block.range.end();
  }
  addGapTo(mapped.end());
  if (const auto* request = step.as<trace::Allocate>(); request != nullptr && (slide.asks || step.failed())) {
    const std::uint64_t size = Region{0, request->width, request->height, request->depth}.byteCount();
    const Rect rect = rectOf({mapped.address, size}).moved({0, kBarHeight + 22});
    addPiece(shapes, {rect, slide.asks ? Tone::Moving : Tone::Wrong, Fill::Soft, Stroke::Dashed},
             slide.asks ? "wanted" : "refused", size, measurer);
  }
  return shapes;
}

Shapes memoryPlotOf(const Slide& slide, Size room, const Measurer& measurer) {
  const std::vector<MemorySample>& samples = slide.recording->memoryUse;
  const StepIndex count = slide.recording->history.stepCount();
  const Rect area{84, 44, room.width - 84 - kInset, room.height - 44 - 34};
  std::uint64_t most = 1;
  for (const MemorySample& sample : samples) most = std::max({most, sample.host, sample.device});
  const auto pointOf = [&](double step, std::uint64_t bytes) {
    return Point{area.x + (area.width * step / count),
                 area.bottom() - (area.height * static_cast<double>(bytes) / static_cast<double>(most))};
  };
  Shapes shapes{Panel{.rect = {0, 0, room.width, room.height}, .radius = 9},
                Panel{{pointOf(slide.step, 0).x, area.y, std::max(area.width / count, 2.0), area.height},
                      Tone::Moving,
                      Fill::Soft,
                      Stroke::None},
                measurer.label({kInset, 19}, "MEMORY IN USE", Font::SmallBold, Tone::Muted),
                measurer.label({area.x, area.bottom() + 17}, "step 1", Font::Small, Tone::Muted),
                measurer.label({area.right(), area.bottom() + 17}, "step " + numberText(count), Font::Small,
                               Tone::Muted, Align::Right)};
  for (const std::uint64_t bytes : {std::uint64_t{0}, most}) {
    shapes.emplace_back(Line{{pointOf(0, bytes), pointOf(count, bytes)}, Tone::Faint});
    shapes.emplace_back(
        measurer.label(pointOf(0, bytes) - Point{8, 0}, sizeText(bytes), Font::Small, Tone::Muted, Align::Right));
  }
  for (const bool onDevice : {false, true}) {
    Line line{{pointOf(0, 0)}, onDevice ? Tone::Device : Tone::Host, onDevice ? Stroke::Thick : Stroke::Dashed};
    for (const MemorySample& sample : samples) {
      const Point level = pointOf(sample.step, onDevice ? sample.device : sample.host);
      if (level.y != line.points.back().y)
        line.points.insert(line.points.end(), {{level.x, line.points.back().y}, level});
    }
    line.points.push_back({area.right(), line.points.back().y});
    const double x = area.right() - (onDevice ? 76 : 160);
    shapes.insert(shapes.end(), {line, Line{{{x, 19}, {x + 26, 19}}, line.tone, line.stroke},
                                 measurer.label({x + 32, 19}, onDevice ? "device" : "host", Font::Small, line.tone)});
  }
  return shapes;
}

}  // namespace memlane::figure
