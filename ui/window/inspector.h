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

  /// Offers "Record this block in full" for bytes that were left out. `record` is given the block's size.
  void offerRecording(std::function<void(std::uint64_t)> record) { record_ = std::move(record); }

 private:
  void follow();
  void present(const scene::Inspection& inspection);

  Cursor& cursor_;
  std::function<void(std::uint64_t)> record_;
  LatestJob job_;
};

}  // namespace memlane::ui
