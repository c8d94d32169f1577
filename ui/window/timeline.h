#pragma once

#include <QWidget>

#include "ui/window/cursor.h"

namespace memlane::ui {

/// The playback buttons, and the run's steps on a track that can be scrubbed.
class Timeline : public QWidget {
 public:
  explicit Timeline(Cursor& cursor, QWidget* parent = nullptr);
};

}  // namespace memlane::ui
