#include "ui/present/slide_view.h"

#include <QPainter>
#include <QPainterPath>

#include "ui/export/stills.h"
#include "ui/paint/fonts.h"
#include "ui/paint/painter.h"

namespace memlane::ui {

SlideView::SlideView(QWidget* parent) : QWidget(parent) {
  setAccessibleName("Slide");
  setAttribute(Qt::WA_OpaquePaintEvent);
  setMinimumSize(200, 150);
  motion_.setStartValue(0.0);
  motion_.setEndValue(1.0);
  connect(&motion_, &QVariantAnimation::valueChanged, this, qOverload<>(&QWidget::update));
}

void SlideView::setSlide(std::optional<figure::Slide> slide, bool moves) {
  slide_ = std::move(slide);
  spotlit_.reset();
  motion_.stop();
  earlier_ = std::move(figure_);
  layOut();
  if (!moves || !figure_ || figure_->seconds() == 0) return;
  motion_.setDuration(static_cast<int>(figure_->seconds() * 1000));
  motion_.start();
}

void SlideView::setTheme(const Theme& theme) {
  theme_ = &theme;
  update();
}

void SlideView::setSourceLines(std::size_t count) {
  layout_.sourceLines = count;
  layOut();
}

void SlideView::setAspect(double aspect) {
  aspect_ = aspect;
  layOut();
}

void SlideView::spotlight(std::optional<std::size_t> block, bool zooms) {
  spotlit_ = block;
  zooms_ = zooms;
  update();
}

void SlideView::setBlank(bool isBlank) {
  isBlank_ = isBlank;
  update();
}

void SlideView::finishMotion() {
  motion_.stop();
  update();
}

void SlideView::layOut() {
  figure_.reset();
  problem_.clear();
  layout_.aspect = aspect_.value_or(static_cast<double>(width()) / height());
  try {
    if (slide_) figure_.emplace(*slide_, layout_, measurer());
  } catch (const std::invalid_argument& error) {
    problem_ = error.what();
  }
  setAccessibleDescription(figure_ ? qString(figure_->at().description) : problem_);
  update();
}

std::optional<QRectF> SlideView::spot() const {
  const std::vector<scene::Rect> blocks = figure_->blocks();
  if (!spotlit_ || *spotlit_ >= blocks.size()) return std::nullopt;
  const scene::Rect rect = blocks[*spotlit_].grown(8);
  return QRectF(rect.x, rect.y, rect.width, rect.height);
}

QTransform SlideView::transform() const {
  constexpr double kMostZoom = 4;
  const std::optional<QRectF> lit = zooms_ ? spot() : std::nullopt;
  if (!lit) return fitting(figure_->size(), size());
  const scene::Size part{std::max(lit->width() + 16, figure_->size().width / kMostZoom), lit->height() + 16};
  return QTransform::fromTranslate((part.width / 2) - lit->center().x(), (part.height / 2) - lit->center().y()) *
         fitting(part, size());
}

std::optional<std::size_t> SlideView::blockAt(QPointF point) const {
  if (!figure_) return std::nullopt;
  const QPointF inFigure = transform().inverted().map(point);
  const std::vector<scene::Rect> blocks = figure_->blocks();
  const auto found = std::ranges::find_if(
      blocks, [&](scene::Rect rect) { return rect.contains(scene::Point{inFigure.x(), inFigure.y()}); });
  return found != blocks.end() ? std::optional<std::size_t>(found - blocks.begin()) : std::nullopt;
}

void SlideView::paintEvent(QPaintEvent* /*event*/) {
  QPainter painter(this);
  painter.fillRect(rect(), isBlank_ ? QColor(Qt::black) : QColor(theme_->background));
  if (isBlank_) return;
  if (!figure_) {
    painter.setPen(theme_->line(scene::Tone::Text));
    return painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, problem_);
  }
  painter.setTransform(transform());
  const double time = moving() ? motion_.currentValue().toDouble() : 1;
  paintShapes(painter, (earlier_ ? figure_->following(*earlier_, time) : figure_->at(time)).shapes, *theme_);
  if (const std::optional<QRectF> lit = spot()) {
    QPainterPath shade;
    shade.addRect(transform().inverted().mapRect(QRectF(rect())));
    shade.addRoundedRect(*lit, 8, 8);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillPath(shade, QColor(0, 0, 0, 150));
  }
}

void SlideView::resizeEvent(QResizeEvent* /*event*/) {
  if (!aspect_) layOut();
}

}  // namespace memlane::ui
