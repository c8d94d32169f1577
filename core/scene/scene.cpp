#include "core/scene/scene.h"

#include <array>
#include <cmath>

namespace memlane::scene {
namespace {

/// In bytes: wider than any picture, so that there is no need to measure more.
constexpr std::size_t kLongestLine = 2048;

bool continuesCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80U; }

/// The most whole characters of `text` that fit with `suffix`; at least one.
std::size_t fittingLength(const Measurer& measurer, std::string_view text, std::string_view suffix, Font font,
                          double room) {
  std::size_t fits = 0;
  for (std::size_t length = 1; length <= text.size(); ++length) {
    if (length < text.size() && continuesCharacter(text[length])) continue;
    if (fits > 0 && measurer.width(std::string(text.substr(0, length)).append(suffix), font) > room) break;
    fits = length;
  }
  return fits;
}

std::string printable(std::string_view text) {
  std::string result(text);
  std::ranges::replace_if(result, [](char byte) { return byte >= 0 && byte < ' '; }, ' ');
  return result;
}

}  // namespace

void append(Shapes& to, const Shapes& shapes, Point by, double opacity) {
  for (const Shape& shape : shapes) {
    std::visit(
        [&]<class Kind>(Kind& copy) {
          if constexpr (std::is_same_v<Kind, Line>) {
            for (Point& point : copy.points) point = point + by;
          } else {
            copy.rect = copy.rect.moved(by);
          }
          if constexpr (!std::is_same_v<Kind, HeatMap>) copy.opacity *= opacity;
        },
        to.emplace_back(shape));
  }
}

double fontSize(Font font) {
  constexpr std::array kPixels{20, 16, 14, 12, 12, 13, 12, 11};
  return kPixels.at(static_cast<std::size_t>(font));
}

double lineHeight(Font font) { return std::round(fontSize(font) * 1.35); }

Label Measurer::label(Point at, std::string_view text, Font font, Tone tone, Align align) const {
  std::string shown = printable(text);
  const double across = width(shown, font);
  const double left = at.x - (across * static_cast<int>(align) / 2);
  return {{left, at.y - (fontSize(font) / 2), across, fontSize(font)}, std::move(shown), font, tone};
}

std::string Measurer::elide(std::string_view text, Font font, double room) const {
  if (text.size() <= kLongestLine && width(text, font) <= room) return std::string(text);
  return std::string(text.substr(0, fittingLength(*this, text, "…", font, room))).append("…");
}

std::vector<std::string> Measurer::wrap(std::string_view text, Font font, double room) const {
  std::vector<std::string> lines;
  while (!text.empty()) {
    std::size_t length = 0;
    while (length < text.size()) {
      const std::size_t next = std::min(text.find(' ', length + 1), text.size());
      if (next > kLongestLine || width(text.substr(0, next), font) > room) break;
      length = next;
    }
    if (length == 0) length = fittingLength(*this, text, "", font, room);
    lines.emplace_back(text.substr(0, length));
    text.remove_prefix(std::min(text.find_first_not_of(' ', length), text.size()));
  }
  return lines;
}

double Measurer::paragraph(Shapes& to, Rect area, std::string_view text, Font font, Tone tone) const {
  double height = 0;
  for (const std::string& line : wrap(printable(text), font, area.width)) {
    to.emplace_back(label({area.x, area.y + height + (lineHeight(font) / 2)}, line, font, tone));
    height += lineHeight(font);
  }
  return height;
}

}  // namespace memlane::scene
