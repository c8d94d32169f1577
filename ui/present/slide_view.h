#pragma once

#include <QVariantAnimation>
#include <QWidget>

#include "core/figure/figure.h"
#include "ui/paint/theme.h"

namespace memlane::ui {

/// One slide, as large as the widget allows.
class SlideView : public QWidget {
 public:
  explicit SlideView(QWidget* parent = nullptr);

  /// With `moves`, its step plays from the start.
  void setSlide(std::optional<figure::Slide> slide, bool moves = false);
  void setTheme(const Theme& theme);
  void setSourceLines(std::size_t count);
  /// Lays slides out for this width over height, whatever the widget's own.
  void setAspect(double aspect);
  /// Dims all but one of the figure's blocks, and with `zooms` fills the widget with it.
  void spotlight(std::optional<std::size_t> block, bool zooms = false);
  void setBlank(bool isBlank);
  void finishMotion();

  /// Null if there is no slide, or it cannot be drawn.
  [[nodiscard]] const figure::Figure* figure() const { return figure_ ? &*figure_ : nullptr; }
  [[nodiscard]] bool moving() const { return motion_.state() == QAbstractAnimation::Running; }
  [[nodiscard]] bool blank() const { return isBlank_; }
  [[nodiscard]] std::optional<std::size_t> blockAt(QPointF point) const;
  /// From the figure to the widget.
  [[nodiscard]] QTransform transform() const;

 protected:
  void paintEvent(QPaintEvent* event) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  void layOut();
  [[nodiscard]] std::optional<QRectF> spot() const;

  std::optional<figure::Slide> slide_;
  std::optional<figure::Figure> figure_;
  std::optional<figure::Figure> earlier_;  ///< that of the slide before
  figure::Layout layout_;
  std::optional<double> aspect_;
  QString problem_;
  const Theme* theme_ = &themeNamed("light");
  QVariantAnimation motion_;
  std::optional<std::size_t> spotlit_;
  bool zooms_ = false;
  bool isBlank_ = false;
};

}  // namespace memlane::ui
