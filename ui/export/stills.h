// The formats that do not move.
#pragma once

#include <QImage>
#include <functional>

#include "core/figure/view.h"

namespace memlane::ui {

/// Moves and scales a scene to the middle of `room`, as large as it goes.
QTransform fitting(scene::Size scene, QSizeF room);

/// Anything that can paint itself, whether or not it is a scene.
struct Drawing {
  QSize size;
  QString description;
  std::function<void(QPaintDevice&)> paint;  ///< must cover all of `size`
};

QImage imageOf(const Drawing& drawing);
QByteArray pngOf(const Drawing& drawing);
QByteArray svgOf(const Drawing& drawing);
QByteArray pdfOf(const Drawing& drawing);

QImage imageOf(const scene::Scene& scene, const figure::View& view);
QByteArray pngOf(const scene::Scene& scene, const figure::View& view);
QByteArray svgOf(const scene::Scene& scene, const figure::View& view);
/// A page for each figure.
QByteArray pdfOf(const std::vector<figure::Figure>& figures, const figure::View& view);

}  // namespace memlane::ui
