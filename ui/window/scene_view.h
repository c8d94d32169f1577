#pragma once

#include <QWidget>

#include "core/scene/address_map.h"
#include "core/scene/closeup.h"
#include "core/scene/page.h"
#include "ui/window/cursor.h"
#include "ui/window/latest_job.h"

namespace memlane::ui {

class ThreadBar;

/// The picture of the cursor's step. The wheel zooms from the address map through the lanes into one block.
class SceneView : public QWidget {
  Q_OBJECT

 public:
  explicit SceneView(Cursor& cursor, QWidget* parent = nullptr);

  /// Shown until there is a step.
  void setPlaceholder(const QString& text);
  /// Replaces the step's subtitle, unless it is empty.
  void setSubtitle(const QString& text);
  /// As in scene::View, from the next step or recording on.
  void setBlocks(std::vector<Address> only, std::vector<Address> favoured);
  /// By notches of the wheel, about a point of this widget.
  void zoom(double notches, QPointF about);

  /// At most one of these is not null.
  [[nodiscard]] const scene::AddressMap* addressMap() const { return picture_.map.get(); }
  [[nodiscard]] const scene::Closeup* closeup() const { return picture_.closeup.get(); }
  [[nodiscard]] const scene::Diagram* diagram() const { return picture_.diagram.get(); }
  /// Whether a newer picture is on its way.
  [[nodiscard]] bool busy() const { return job_.busy(); }
  /// Where a point of the diagram lies in this widget.
  [[nodiscard]] QPointF widgetPoint(scene::Point point) const;

 Q_SIGNALS:
  /// The element under the mouse; empty when there is none.
  void pointedAt(memlane::layout::Range bytes);

 protected:
  bool event(QEvent* event) override;
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;
  void wheelEvent(QWheelEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;
  void mouseDoubleClickEvent(QMouseEvent* event) override;
  void keyPressEvent(QKeyEvent* event) override;

 private:
  enum class Depth : std::uint8_t { Map, Lanes, Block };
  struct Picture {
    scene::StepIndex step = 0;
    scene::Caption caption;
    std::string description;
    scene::Keys keys;  ///< of the whole step, so that the legend keeps still while it plays
    std::shared_ptr<const scene::AddressMap> map;
    std::shared_ptr<const scene::Diagram> diagram;
    std::shared_ptr<const scene::Closeup> closeup;
  };

  void addActions();
  void placeThreadBar();
  void rebuild();
  void show(Picture picture);
  void goTo(Depth depth);
  void bringSelectionIntoView();
  void reshape();
  void zoomByKey(double notches);
  /// Everything grows on a large screen.
  [[nodiscard]] double magnification() const;
  [[nodiscard]] scene::Size room() const;
  [[nodiscard]] QTransform pictureTransform() const;
  [[nodiscard]] scene::Point picturePoint(QPointF point) const;
  [[nodiscard]] std::optional<layout::Range> bytesAt(QPointF point) const;

  Cursor& cursor_;
  ThreadBar* threads_;
  Picture picture_;
  std::shared_ptr<const scene::Diagram> earlier_;  ///< of the step before, while this one plays
  Depth depth_ = Depth::Lanes;
  scene::View view_;
  scene::Camera camera_;
  double notches_ = 0;  ///< turned so far towards another depth
  std::optional<QPointF> draggedFrom_;
  bool dragged_ = false;
  layout::Range pointedAt_;
  QString placeholder_;
  std::string subtitle_;
  LatestJob job_;
};

}  // namespace memlane::ui
