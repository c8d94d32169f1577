#pragma once

#include <QWidget>

#include "ui/window/cursor.h"

class QCPItemStraightLine;
class QCustomPlot;

namespace memlane::ui {

/// Gives a plot the current theme's colours and fonts.
void stylePlot(QCustomPlot& plot);

/// Host and device memory in use at each step. It follows the cursor, and a click moves it.
class MemoryPlot : public QWidget {
 public:
  explicit MemoryPlot(Cursor& cursor, QWidget* parent = nullptr);

 protected:
  void changeEvent(QEvent* event) override;
  void showEvent(QShowEvent* event) override;

 private:
  void plotRun();
  void follow();

  Cursor& cursor_;
  QCustomPlot* plot_;
  QCPItemStraightLine* marker_;
};

}  // namespace memlane::ui
