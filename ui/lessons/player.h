#pragma once

#include <QWidget>

#include "core/figure/deck.h"

class QLabel;
class QScrollArea;
class QSlider;

namespace memlane::ui {

class SlideView;
class SourceListing;

/// Goes through a lesson's slides, with the whole program beside them.
class Player : public QWidget {
 public:
  /// `onSlide` hears of each slide that is shown.
  explicit Player(std::function<void(const figure::Slide&)> onSlide);

  void setDeck(figure::Deck deck);
  [[nodiscard]] const figure::Deck& deck() const { return deck_; }
  [[nodiscard]] std::size_t index() const { return index_; }

 protected:
  void changeEvent(QEvent* event) override;

 private:
  void goTo(std::size_t index, bool moves);

  std::function<void(const figure::Slide&)> onSlide_;
  figure::Deck deck_{std::vector<figure::Slide>()};
  std::size_t index_ = 0;
  SlideView* view_;
  SourceListing* listing_;
  QScrollArea* scroller_;
  QSlider* track_;
  QLabel* position_;
  QAction* back_;
  QAction* next_;
};

}  // namespace memlane::ui
