#pragma once

#include <QScrollArea>

#include "core/scene/inspection.h"
#include "ui/window/cursor.h"
#include "ui/window/latest_job.h"

namespace memlane::ui {

/// The selected bytes: their address, their readings as other types, and their history as links.
class Inspector : public QScrollArea {
 public:
  explicit Inspector(Cursor& cursor, QWidget* parent = nullptr);

 private:
  void follow();
  void present(const scene::Inspection& inspection);

  Cursor& cursor_;
  LatestJob job_;
};

}  // namespace memlane::ui
