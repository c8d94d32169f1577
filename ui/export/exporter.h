#pragma once

#include <filesystem>

#include "ui/export/stills.h"

namespace memlane::ui {

/// `view` with what the format of `path` adds to it: films and pages are slides.
figure::View viewFor(const std::filesystem::path& path, figure::View view);

/// Draws what `view` asks for in the format that the name of `path` ends in. Several steps make one PDF, GIF, MP4 or
/// HTML file, or numbered PNG or SVG files. Throws an exception that says why not, and then leaves files as they were.
void exportDeck(const figure::Deck& deck, figure::View view, const std::filesystem::path& path);

/// Likewise, as PNG, SVG or PDF.
void exportDrawing(const Drawing& drawing, const std::filesystem::path& path);

}  // namespace memlane::ui
