// The formats that do not move.
#pragma once

#include <QImage>

#include "core/figure/view.h"

namespace memlane::ui {

/// Moves and scales a scene to the middle of `room`, as large as it goes.
QTransform fitting(scene::Size scene, QSizeF room);

QImage imageOf(const scene::Scene& scene, const figure::View& view);
QByteArray pngOf(const scene::Scene& scene, const figure::View& view);
QByteArray svgOf(const scene::Scene& scene, const figure::View& view);
/// A page for each figure.
QByteArray pdfOf(const std::vector<figure::Figure>& figures, const figure::View& view);

}  // namespace memlane::ui
