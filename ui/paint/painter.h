#pragma once

#include "ui/paint/theme.h"

class QPainter;

namespace memlane::ui {

/// The one way that shapes reach a screen or a file.
void paintShapes(QPainter& painter, const scene::Shapes& shapes, const Theme& theme);

}  // namespace memlane::ui
