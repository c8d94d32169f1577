#pragma once

#include <QWidget>

#include "core/lab/placed_matrix.h"
#include "ui/lab/experimenter.h"
#include "ui/window/cursor.h"

class QLabel;

namespace memlane::ui {

class SceneView;

/// The picture of one experiment. For a round trip it knows which element each byte belongs to.
class TripView : public QWidget {
 public:
  using OnPointedAt = std::function<void(std::optional<layout::Index>)>;
  TripView(Cursor& cursor, OnPointedAt onPointedAt);

  /// For a comparison, shows the device alone, and what the upload cost.
  void showTrip(const lab::RoundTrip& trip, const Trial& trial, bool comparing);
  void showKernel(const Trial& trial);
  /// Text in place of a picture.
  void showMessage(const QString& text);
  /// Marks the element on both sides, with its address arithmetic.
  void mark(std::optional<layout::Index> index);

 private:
  void pointAt(layout::Range bytes);

  Cursor& cursor_;
  OnPointedAt onPointedAt_;
  SceneView* scene_;
  QLabel* counts_;
  std::vector<lab::PlacedMatrix> sides_;
  std::size_t pointedSide_ = 1;
};

}  // namespace memlane::ui
