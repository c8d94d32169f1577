#pragma once

#include <QImage>

#include "core/scene/page.h"
#include "ui/paint/theme.h"

namespace memlane::ui {

struct ExportOptions {
  scene::FigureOptions figure;
  const Theme* theme = &themeNamed("light");
  double scale = 2;  ///< pixels to a unit, for PNG
  bool transparent = false;
};

QImage imageOf(const scene::Scene& scene, const ExportOptions& options);
QByteArray svgOf(const scene::Scene& scene, const ExportOptions& options);

/// The steps that "N", "finding" or "all" names. Throws std::invalid_argument, saying what the run has.
std::vector<scene::StepIndex> stepsNamed(const scene::Recording& recording, std::string_view name);

/// Writes a PNG or an SVG for each step, numbered if there are several, or one PDF with a page for each.
/// Throws an exception that says why not; a file is never left half written.
void exportSteps(const std::shared_ptr<const scene::Recording>& recording, const std::vector<scene::StepIndex>& steps,
                 const std::filesystem::path& path, const ExportOptions& options);

}  // namespace memlane::ui
