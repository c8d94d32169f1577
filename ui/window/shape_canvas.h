#pragma once

#include <QPainter>
#include <QWidget>

#include "ui/paint/painter.h"
#include "ui/window/style.h"

namespace memlane::ui {

/// A widget that shows still shapes in the window's theme.
class ShapeCanvas : public QWidget {
 protected:
  void setShapes(scene::Shapes shapes) {
    shapes_ = std::move(shapes);
    update();
  }

  void paintEvent(QPaintEvent* /*event*/) override {
    QPainter painter(this);
    paintShapes(painter, shapes_, currentTheme());
  }

 private:
  scene::Shapes shapes_;
};

}  // namespace memlane::ui
