#include "core/scene/address_map.h"

#include <fmt/format.h>

#include <cmath>

#include "core/scene/cast.h"

namespace memlane::scene {
namespace {

constexpr double kInset = 22;
constexpr double kCaptionHeight = 22;
constexpr double kTallestStrip = 44;
constexpr double kShortestStrip = 12;

std::uint64_t bytesIn(const std::vector<const replay::Block*>& blocks) {
  std::uint64_t bytes = 0;
  for (const replay::Block* block : blocks) bytes += block->range.size;
  return bytes;
}

/// A kind of memory may lie in places so far apart that one scale would show nothing.
std::vector<std::vector<const replay::Block*>> neighbourhoods(const replay::Moment& moment) {
  constexpr std::uint64_t kNeverFar = std::uint64_t{16} << 20U;
  std::map<MemoryKind, std::vector<const replay::Block*>> kinds;
  for (const replay::Block& block : moment.blocks()) kinds[block.kind].push_back(&block);
  std::vector<std::vector<const replay::Block*>> groups;
  for (const auto& [kind, blocks] : kinds) {
    const std::uint64_t far = std::max(kNeverFar, 16 * bytesIn(blocks));
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      if (i == 0 || blocks[i]->range.address > blocks[i - 1]->range.end() + far) groups.emplace_back();
      groups.back().push_back(blocks[i]);
    }
  }
  return groups;
}

}  // namespace

AddressMap::AddressMap(const Recording& recording, StepIndex step, Size room, const Measurer& measurer) {
  const Stage stage(recording, step);
  std::vector<Blocks> groups = neighbourhoods(stage.moment(Phase::After));
  shapes_.emplace_back(Panel{.rect = {0, 0, room.width, room.height}, .radius = 9});
  const double height = room.height - (2 * kInset);
  const auto most = static_cast<std::size_t>(std::max(height / (kCaptionHeight + kShortestStrip + 8), 1.0));
  if (groups.empty() || groups.size() > most) {
    const std::string text =
        groups.empty() ? "No blocks yet" : "+ " + rules::counted(groups.size() - most, "more range");
    shapes_.emplace_back(measurer.label({kInset, room.height - 14}, text, Font::Small, Tone::Muted));
    groups.resize(std::min(groups.size(), most));
  }
  const double share =
      std::min(height / static_cast<double>(std::max<std::size_t>(groups.size(), 1)), kTallestStrip + 44);
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const double top = std::floor(kInset + (share * static_cast<double>(i)) + kCaptionHeight);
    addStrip(stage, groups[i],
             {kInset, top, room.width - (2 * kInset), std::min(share - kCaptionHeight - 8, kTallestStrip)}, measurer);
  }
}

void AddressMap::addStrip(const Stage& stage, const Blocks& blocks, Rect rect, const Measurer& measurer) {
  const Tone tone = toneOf(blocks.front()->kind);
  const Address first = blocks.front()->range.address;
  const std::uint64_t span = std::max<std::uint64_t>(blocks.back()->range.end() - first, 1);
  const std::uint64_t used = bytesIn(blocks);
  const Label name = measurer.label({rect.x, rect.y - 11}, memoryText(blocks.front()->kind), Font::SmallBold, tone);
  const std::string summary =
      fmt::format("{} · {} in use · {} between them · from 0x{:x}", rules::counted(blocks.size(), "block"),
                  sizeText(used), sizeText(span - std::min(used, span)), first);
  shapes_.insert(shapes_.end(), {name,
                                 measurer.label({name.rect.right() + 12, rect.y - 11},
                                                measurer.elide(summary, Font::Small, rect.width - name.rect.width - 12),
                                                Font::Small, Tone::Muted),
                                 Panel{rect, Tone::Faint, Fill::None}});
  const double scale = (rect.width - 1) / static_cast<double>(span);
  std::size_t last = 0;
  for (const replay::Block* block : blocks) {
    const Rect place{std::floor(rect.x + (static_cast<double>(block->range.address - first) * scale)), rect.y,
                     std::max(std::round(static_cast<double>(block->range.size) * scale), 1.0), rect.height};
    const bool marked =
        std::ranges::any_of(stage.marks(), [&](const Mark& mark) { return touches(mark.region, block->range); });
    const Tone markTone = stage.showsMistake() ? Tone::Wrong : Tone::Moving;
    const bool thin = place.width < 4;
    // Blocks too thin to tell apart become one bar.
    if (auto* bar = last != 0 ? std::get_if<Panel>(&shapes_[last]) : nullptr;
        bar != nullptr && thin && !marked && place.x <= bar->rect.right()) {
      targets_.back().first.width = bar->rect.width = place.right() - bar->rect.x;
      continue;
    }
    last = thin && !marked ? shapes_.size() : 0;
    shapes_.emplace_back(
        Panel{place, marked ? markTone : tone, thin ? Fill::Strong : Fill::Soft, thin ? Stroke::None : Stroke::Thin});
    targets_.emplace_back(place, block->range.address);
    if (place.width > 30 && place.height >= lineHeight(Font::Code)) {
      shapes_.emplace_back(measurer.label(place.centre(), measurer.elide(block->name, Font::Code, place.width - 8),
                                          Font::Code, Tone::Text, Align::Centre));
    }
  }
}

std::optional<Address> AddressMap::hit(Point point) const {
  for (const double slack : {0.0, 4.0}) {
    for (const auto& [rect, address] : targets_) {
      if (rect.grown(slack).contains(point)) return address;
    }
  }
  return std::nullopt;
}

}  // namespace memlane::scene
