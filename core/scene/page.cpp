#include "core/scene/page.h"

#include <fmt/format.h>

#include <cmath>

namespace memlane::scene {
namespace {

struct Key {
  std::string_view name;
  Tone tone;
  Fill fill = Fill::Soft;
  Pattern pattern = Pattern::None;

  [[nodiscard]] bool explains(const Panel& panel) const {
    if (pattern != Pattern::None) return panel.pattern == pattern;
    return panel.tone == tone && panel.fill == fill;
  }
};

constexpr std::array<Key, Keys().size()> kKeys{{{"host data", Tone::Host},
                                                {"device data", Tone::Device},
                                                {"managed data", Tone::Managed},
                                                {"pointer", Tone::Pointer},
                                                {"padding", Tone::Faint, Fill::None, Pattern::Padding},
                                                {"never written", Tone::Faint, Fill::None, Pattern::NeverWritten},
                                                {"not recorded", Tone::Faint, Fill::None, Pattern::NotRecorded},
                                                {"used by this step", Tone::Moving, Fill::None},
                                                {"moved or written", Tone::Moving},
                                                {"wrong", Tone::Wrong}}};

}  // namespace

Shapes headingOf(const Caption& caption, double width, const Measurer& measurer) {
  const Font font = measurer.width(caption.title, Font::Title) <= width - 6 ? Font::Title : Font::Heading;
  return {measurer.label({6, 13}, measurer.elide(caption.title, font, width - 6), font, Tone::Text),
          measurer.label({6, 39}, measurer.elide(caption.subtitle, Font::Body, width - 6), Font::Body, Tone::Muted)};
}

Keys keysOf(const Shapes& picture) {
  Keys keys;
  for (const Shape& shape : picture) {
    const auto* panel = std::get_if<Panel>(&shape);
    for (std::size_t i = 0; panel != nullptr && i < kKeys.size(); ++i)
      keys[i] = keys[i] || kKeys.at(i).explains(*panel);
  }
  return keys;
}

Shapes legendOf(Keys keys, double width, const Measurer& measurer) {
  constexpr double kSwatch = 15;
  constexpr double kMiddle = (kLegendHeight / 2) + 2;
  Shapes shapes;
  double x = 6;
  for (std::size_t i = 0; i < kKeys.size(); ++i) {
    const Key& key = kKeys.at(i);
    Label label = measurer.label({x + kSwatch + 6, kMiddle}, key.name, Font::Small, Tone::Muted);
    if (!keys[i] || label.rect.right() > width) continue;
    const Stroke stroke = key.tone == Tone::Moving ? Stroke::Medium : Stroke::Thin;
    shapes.emplace_back(
        Panel{{x, std::floor(kMiddle - (kSwatch / 2)), kSwatch, kSwatch}, key.tone, key.fill, stroke, key.pattern, 3});
    x = std::ceil(label.rect.right()) + 18;
    shapes.emplace_back(std::move(label));
  }
  return shapes;
}

std::string descriptionOf(const Diagram& diagram) {
  std::string text = fmt::format("{}. {}", diagram.caption().title, diagram.caption().subtitle);
  if (const rules::Finding* finding = diagram.stage().finding())
    text += fmt::format(" {}: {}.", finding->rule, finding->message);
  for (const Box& box : diagram.arrangement().boxes) {
    const Item& item = *box.item;
    if (item.rank != Rank::Touched || item.kind > Item::Kind::OnChip) continue;
    text += fmt::format(" {} is {} of {}", item.title, bytesText(item.block.range.size), memoryText(item.block.kind));
    for (const Remark& remark : item.remarks) text += "; " + remark.text;
    text += '.';
  }
  return text;
}

}  // namespace memlane::scene
