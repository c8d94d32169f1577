#include "core/figure/finding_panel.h"

#include <fmt/format.h>

#include <ranges>

#include "core/scene/wording.h"

namespace memlane::figure {

using namespace scene;

Scene findingPanelOf(const Recording& recording, const rules::Finding& finding, double width,
                     const Measurer& measurer) {
  constexpr double kInset = 18;
  constexpr int kMostNotes = 4;
  const Tone tone = finding.severity == rules::Severity::Error ? Tone::Wrong : Tone::Moving;
  const std::string place = recording.placeOf(finding.location);
  const std::string origin =
      measurer.elide(place.empty() ? finding.rule : fmt::format("{} · {}", finding.rule, place), Font::Code, width / 3);
  const Point badge{kInset + 11, kInset + 10};
  const Label source = measurer.label({width - kInset, badge.y}, origin, Font::Code, Tone::Muted, Align::Right);
  Shapes words{Panel{Rect{badge.x, badge.y, 0, 0}.grown(11), tone, Fill::Strong, Stroke::None, Pattern::None, 11},
               measurer.label(badge, "!", Font::Heading, Tone::Card, Align::Centre), source};

  Rect column{badge.x + 22, kInset - 1, source.rect.x - badge.x - 44, 0};
  column.y += measurer.paragraph(words, column, finding.message, Font::Heading, Tone::Text) + 4;
  column.width = width - kInset - column.x;
  for (const rules::Note& note : finding.notes | std::views::take(kMostNotes)) {
    column.y += measurer.paragraph(words, column, recording.noteText(finding, note), Font::Body, Tone::Text);
  }
  if (!finding.help.empty())
    column.y += 4 + measurer.paragraph(words, column.moved({0, 4}), finding.help, Font::Body, Tone::Muted);
  if (finding.fix)
    column.y += 6 + measurer.paragraph(words, column.moved({0, 6}), finding.fix->preview, Font::Name, Tone::Text);

  const Rect card{0, 0, width, column.y + kInset - 4};
  Scene panel{{width, card.height},
              {Panel{.rect = card, .radius = 9}, Panel{card, tone, Fill::None, Stroke::Medium, Pattern::None, 9}}};
  append(panel.shapes, words);
  return panel;
}

}  // namespace memlane::figure
