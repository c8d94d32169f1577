#pragma once

#include <QListWidget>

#include "core/lessons/library.h"
#include "ui/window/latest_job.h"

namespace memlane::ui {

/// A card for each lesson, with a thumbnail of its key slide.
class Gallery : public QListWidget {
 public:
  explicit Gallery(std::function<void(const lessons::Entry&)> onChosen);

  /// Looks in the lesson folders again. Thumbnails arrive one by one.
  void reload();
  [[nodiscard]] bool busy() const { return drawing_.busy(); }

 protected:
  void showEvent(QShowEvent* event) override;
  void changeEvent(QEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  void drawThumbnail(int row);

  std::vector<lessons::Entry> entries_;
  unsigned generation_ = 0;
  LatestJob drawing_;
};

}  // namespace memlane::ui
