#include "core/figure/comparison.h"

#include <fmt/format.h>

#include "core/replay/moment.h"
#include "core/scene/wording.h"

namespace memlane::figure {
namespace {

std::vector<layout::Range> deviceBlocksOf(const Slide& slide) {
  const replay::Moment moment(slide.recording->history, replay::after(slide.step));
  std::vector<layout::Range> ranges;
  for (const replay::Block& block : moment.blocks()) {
    if (isDevice(block.kind)) ranges.push_back(block.range);
  }
  return ranges;
}

std::string costOf(const Slide& slide) {
  const replay::History& history = slide.recording->history;
  std::uint64_t copies = 0;
  std::uint64_t sent = 0;
  for (scene::StepIndex step = 0; step <= slide.step; ++step) {
    const auto* copy = history.step(step).as<trace::Copy>();
    if (copy == nullptr || !history.step(step).succeeded()) continue;
    if (scene::trueDirection(history, step, *copy) != trace::Direction::HostToDevice) continue;
    ++copies;
    sent += copy->source.byteCount();
  }
  const std::vector<layout::Range> blocks = deviceBlocksOf(slide);
  std::uint64_t held = 0;
  for (const layout::Range& block : blocks) held += block.size;
  return fmt::format("{} on the device, {} {}, {} sent, {} held", rules::counted(blocks.size(), "allocation"), copies,
                     copies == 1 ? "copy" : "copies", scene::sizeText(sent), scene::sizeText(held));
}

Slide asSide(Slide slide) {
  slide.beside = nullptr;
  if (!slide.caption.empty() || slide.mistake() != nullptr) return slide;
  slide.caption = costOf(slide);
  slide.deviceAlone = slide.blocks.empty();
  return slide;
}

/// `share` is the first side's part of the width.
Sides sidesAt(double share, const Slide& slide, Layout half, double width, const scene::Measurer& measurer) {
  Slide second = *slide.beside;
  second.picture = slide.picture;
  const std::optional<double> aspect = half.aspect;
  const auto figureOf = [&](const Slide& side, double part) {
    half.width = width * part;
    if (aspect) half.aspect = *aspect * part;
    half.title = half.cropped ? side.caption : "";
    return std::make_shared<const Figure>(side, half, measurer);
  };
  const auto first = figureOf(asSide(slide), share);
  // These name blocks of the first run.
  half.selection.clear();
  half.callouts.clear();
  return {first, figureOf(asSide(second), 1 - share)};
}

double heightOf(const Sides& sides) { return std::max(sides[0]->size().height, sides[1]->size().height); }

}  // namespace

Sides sidesOf(const Slide& slide, const Layout& layout, double width, const scene::Measurer& measurer) {
  if (!layout.aspect) return sidesAt(0.5, slide, layout, width, measurer);
  // On a slide the busier side may take more of the width, if that shows more blocks or larger text.
  Layout level = layout;
  double best = 0;
  double leastLoss = std::numeric_limits<double>::infinity();
  for (const double share : {0.5, 0.62, 0.38}) {
    constexpr double kHeightWorthABlock = 41;
    const Sides sides = sidesAt(share, slide, layout, width, measurer);
    const auto blocks = static_cast<double>(sides[0]->blocks().size() + sides[1]->blocks().size());
    const double loss = heightOf(sides) - (kHeightWorthABlock * blocks);
    if (loss >= leastLoss) continue;
    leastLoss = loss;
    best = share;
    level.leastHeight = heightOf(sides);
  }
  return sidesAt(best, slide, level, width, measurer);
}

std::vector<Address> fewDeviceBlocksOf(const Slide& slide) {
  constexpr std::size_t kMostBlocks = 10;
  std::vector<Address> addresses;
  for (const layout::Range& block : deviceBlocksOf(slide)) addresses.push_back(block.address);
  if (addresses.size() > kMostBlocks) addresses.clear();
  return addresses;
}

}  // namespace memlane::figure
