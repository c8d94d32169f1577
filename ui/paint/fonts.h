#pragma once

#include <QFont>

#include "core/scene/scene.h"

namespace memlane::ui {

/// One of the embedded fonts. Needs a QGuiApplication.
QFont fontOf(scene::Font font);

/// Whether every character of `text` is one glyph of the same width, so that it needs no shaping.
bool isFixedWidth(std::string_view text, scene::Font font);

/// Measures with those fonts.
const scene::Measurer& measurer();

inline QString qString(std::string_view text) {
  return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

}  // namespace memlane::ui
