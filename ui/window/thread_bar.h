#pragma once

#include <QWidget>

#include "core/scene/threads.h"
#include "ui/window/cursor.h"

class QComboBox;
class QSpinBox;

namespace memlane::ui {

/// Chooses between a whole launch, its thread grid, and the accesses of one thread or warp.
/// It shows only at launches whose accesses were recorded.
class ThreadBar : public QWidget {
  Q_OBJECT

 public:
  ThreadBar(Cursor& cursor, QWidget* parent);

  [[nodiscard]] scene::ThreadFocus focus() const;

 Q_SIGNALS:
  void focusChanged();

 private:
  void followStep();
  void followSelection();
  void announce();

  Cursor& cursor_;
  QComboBox* mode_;
  QSpinBox* block_;
  QSpinBox* thread_;
  QSpinBox* access_;
};

}  // namespace memlane::ui
