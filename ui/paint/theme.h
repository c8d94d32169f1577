#pragma once

#include <QColor>
#include <array>

#include "core/scene/scene.h"

namespace memlane::ui {

struct Theme {
  struct Colours {
    QRgb line;  ///< strokes, text and strong fills
    QRgb soft;  ///< fills beneath text
  };

  std::string_view name;
  QRgb background;
  std::array<Colours, 10> tones;  ///< by scene::Tone

  [[nodiscard]] QColor line(scene::Tone tone) const { return tones.at(static_cast<std::size_t>(tone)).line; }
  [[nodiscard]] QColor soft(scene::Tone tone) const { return tones.at(static_cast<std::size_t>(tone)).soft; }
  [[nodiscard]] QColor card() const { return soft(scene::Tone::Card); }
  [[nodiscard]] QColor border() const { return line(scene::Tone::Card); }
};

/// "light", "dark", "print" or "contrast". Throws std::invalid_argument for any other.
const Theme& themeNamed(std::string_view name);

}  // namespace memlane::ui
