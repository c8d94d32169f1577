#include "ui/lessons/player.h"

#include <QAction>
#include <QEvent>
#include <QGridLayout>
#include <QLabel>
#include <QScrollArea>
#include <QSlider>
#include <QToolButton>

#include "core/figure/listing.h"
#include "ui/paint/fonts.h"
#include "ui/present/slide_view.h"
#include "ui/window/shape_canvas.h"
#include "ui/window/style.h"

namespace memlane::ui {

/// A slide's whole program, with its statement and its changed lines marked.
class SourceListing : public ShapeCanvas {
 public:
  static constexpr int kWidth = 560;

  /// Returns where the statement is.
  int setSlide(const figure::Slide& slide) {
    constexpr std::size_t kMostLines = 2000;
    figure::Listing listing = figure::listingOf(slide, kMostLines, kWidth - 1, measurer());
    setShapes(std::move(listing.scene.shapes));
    setFixedSize(kWidth, static_cast<int>(listing.scene.size.height) + 1);
    return static_cast<int>(listing.markedY);
  }
};

Player::Player(std::function<void(const figure::Slide&)> onSlide)
    : onSlide_(std::move(onSlide)),
      view_(new SlideView),
      listing_(new SourceListing),
      scroller_(new QScrollArea),
      track_(new QSlider(Qt::Horizontal)),
      position_(plainLabel("muted")),
      back_(ui::addAction(*this, "Back", Qt::Key_Left, [this] { goTo(index_ - 1, false); })),
      next_(ui::addAction(*this, "Next", Qt::Key_Right, [this] { goTo(index_ + 1, true); })) {
  back_->setShortcuts({Qt::Key_Left, Qt::Key_PageUp});
  next_->setShortcuts({Qt::Key_Right, Qt::Key_PageDown, Qt::Key_Space});
  QAction* again = ui::addAction(*this, "Play again", Qt::Key_R, [this] { goTo(index_, true); });
  view_->setSourceLines(0);
  view_->setAspect(4.0 / 3);
  view_->setTheme(currentTheme());
  scroller_->setWidget(listing_);
  scroller_->setAccessibleName("The lesson's program");
  scroller_->setStyleSheet("QScrollArea, QScrollArea > QWidget > QWidget { background: transparent; }");
  scroller_->setMaximumWidth(SourceListing::kWidth + 10);
  track_->setAccessibleName("Slide");
  track_->setPageStep(1);
  connect(track_, &QSlider::valueChanged, this, [this](int index) { goTo(index, false); });

  auto* bar = new QFrame;
  bar->setProperty("role", "side");
  auto* row = new QHBoxLayout(bar);
  row->setContentsMargins(14, 10, 14, 10);
  QToolButton* forward = buttonFor(next_, "primary");
  forward->setMinimumWidth(140);
  for (QToolButton* button : {buttonFor(back_), forward, buttonFor(again)}) row->addWidget(button);
  row->addSpacing(12);
  row->addWidget(track_, 1);
  row->addWidget(position_);
  auto* sides = new QHBoxLayout;
  sides->setContentsMargins(14, 12, 8, 8);
  sides->addWidget(scroller_, 3);
  sides->addWidget(view_, 4);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addLayout(sides, 1);
  layout->addWidget(bar);
}

void Player::setDeck(figure::Deck deck) {
  deck_ = std::move(deck);
  const QSignalBlocker blocker(track_);
  track_->setRange(0, static_cast<int>(deck_.size()) - 1);
  goTo(0, true);
}

void Player::goTo(std::size_t index, bool moves) {
  if (index >= deck_.size()) return;
  const figure::Slide slide = deck_.at(index_ = index);
  view_->setSlide(slide, moves);
  scroller_->ensureVisible(0, listing_->setSlide(slide), 0, 120);
  const QSignalBlocker blocker(track_);
  track_->setValue(static_cast<int>(index));
  position_->setText(QString("%1 of %2").arg(index + 1).arg(deck_.size()));
  back_->setEnabled(index > 0);
  next_->setEnabled(index + 1 < deck_.size());
  next_->setText(slide.asks ? "Show the answer" : "Next");
  onSlide_(slide);
}

void Player::changeEvent(QEvent* event) {
  if (event->type() == QEvent::StyleChange) view_->setTheme(currentTheme());
}

}  // namespace memlane::ui
