#include "core/scene/page.h"

#include <fmt/format.h>

#include <cmath>
#include <ranges>

namespace memlane::scene {
namespace {

constexpr double kMargin = 22;
constexpr double kTallestLanes = 540;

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
                                                {"read", Tone::Moving, Fill::None},
                                                {"moved or written", Tone::Moving},
                                                {"wrong", Tone::Wrong}}};

/// Returns the card's height.
double addFinding(Shapes& shapes, Rect area, const Recording& recording, const rules::Finding& finding,
                  const Measurer& measurer) {
  constexpr double kInset = 18;
  constexpr int kMostNotes = 4;
  const Tone tone = finding.severity == rules::Severity::Error ? Tone::Wrong : Tone::Moving;
  const std::string place = recording.placeOf(finding.location);
  const std::string origin = measurer.elide(place.empty() ? finding.rule : fmt::format("{} · {}", finding.rule, place),
                                            Font::Code, area.width / 3);
  const Point badge{area.x + kInset + 11, area.y + kInset + 10};
  const Label source = measurer.label({area.right() - kInset, badge.y}, origin, Font::Code, Tone::Muted, Align::Right);
  Shapes words{Panel{Rect{badge.x, badge.y, 0, 0}.grown(11), tone, Fill::Strong, Stroke::None, Pattern::None, 11},
               measurer.label(badge, "!", Font::Heading, Tone::Card, Align::Centre), source};

  Rect column{badge.x + 22, area.y + kInset - 1, source.rect.x - badge.x - 44, 0};
  column.y += measurer.paragraph(words, column, finding.message, Font::Heading, Tone::Text) + 4;
  column.width = area.right() - kInset - column.x;
  for (const rules::Note& note : finding.notes | std::views::take(kMostNotes)) {
    column.y += measurer.paragraph(words, column, noteText(note), Font::Body, Tone::Text);
  }
  if (!finding.help.empty())
    column.y += 4 + measurer.paragraph(words, column.moved({0, 4}), finding.help, Font::Body, Tone::Muted);
  if (finding.fix)
    column.y += 6 + measurer.paragraph(words, column.moved({0, 6}), finding.fix->preview, Font::Name, Tone::Text);

  area.height = column.y + kInset - 4 - area.y;
  shapes.emplace_back(Panel{.rect = area, .radius = 9});
  shapes.emplace_back(Panel{area, tone, Fill::None, Stroke::Medium, Pattern::None, 9});
  append(shapes, words);
  return area.height;
}

std::string footerOf(const Recording& recording, StepIndex step) {
  std::string text = fmt::format("{} · step {} of {}", recording.deviceName(), step + 1, recording.history.stepCount());
  for (const std::string& part : {recording.placeOf(recording.history.location(step)), recording.uncheckedText()}) {
    if (!part.empty()) text += " · " + part;
  }
  return text;
}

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

Scene figureOf(const std::shared_ptr<const Recording>& recording, StepIndex step, const FigureOptions& options,
               const Measurer& measurer) {
  const View view{.room = {options.width - (2 * kMargin), kTallestLanes}, .fillsRoom = false, .stableAddresses = true};
  const Diagram diagram(recording, step, view, measurer);
  const double width = diagram.size().width;
  const Shapes picture = diagram.draw(options.time);
  Scene scene{.description = descriptionOf(diagram)};
  double y = kMargin;
  append(scene.shapes, headingOf(diagram.caption(), width, measurer), {kMargin, y});
  append(scene.shapes, picture, {kMargin, y += kHeadingHeight});
  append(scene.shapes, legendOf(keysOf(picture), width, measurer), {kMargin, y += diagram.size().height});
  y += kLegendHeight + 6;
  if (const rules::Finding* finding = diagram.stage().finding(); finding != nullptr && options.showsFinding) {
    y += addFinding(scene.shapes, {kMargin, y, width, 0}, *recording, *finding, measurer) + 10;
  }
  y += measurer.paragraph(scene.shapes, {kMargin + 6, y, width - 6, 0}, footerOf(*recording, step), Font::Small,
                          Tone::Muted);
  scene.size = {std::ceil(width + (2 * kMargin)), std::ceil(y + (kMargin / 2))};
  return scene;
}

}  // namespace memlane::scene
