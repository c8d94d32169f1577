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

}  // namespace

Slide asSide(Slide slide) {
  slide.beside = nullptr;
  if (!slide.caption.empty() || slide.mistake() != nullptr) return slide;
  slide.caption = costOf(slide);
  slide.deviceAlone = slide.blocks.empty();
  return slide;
}

std::vector<Address> fewDeviceBlocksOf(const Slide& slide) {
  constexpr std::size_t kMostBlocks = 10;
  std::vector<Address> addresses;
  for (const layout::Range& block : deviceBlocksOf(slide)) addresses.push_back(block.address);
  if (addresses.size() > kMostBlocks) addresses.clear();
  return addresses;
}

}  // namespace memlane::figure
