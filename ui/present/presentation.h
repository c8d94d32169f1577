#pragma once

#include "ui/present/slide_view.h"

class QLabel;

namespace memlane::ui {

/// A deck in full screen. With a second screen the slides go there, and the presenter keeps a console.
class Presentation : public SlideView {
 public:
  /// Starts at slide `from` of a deck that is not empty. Deletes itself when it is closed.
  Presentation(const figure::Deck& deck, std::size_t from, QWidget* owner);

  void start();
  /// The slides on `audience`; a console on `presenter`, unless that is null.
  void startOn(QScreen* audience, QScreen* presenter);
  [[nodiscard]] std::size_t index() const { return index_; }

 protected:
  void mousePressEvent(QMouseEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

 private:
  struct Command {
    QString name;
    QList<QKeySequence> keys;
    std::function<void()> act;
    bool hasButton = true;
  };
  [[nodiscard]] std::vector<Command> commands();
  QWidget* makeConsole();
  void next();
  void goTo(std::size_t index, bool moves);
  void light(std::optional<std::size_t> block, bool zooms);
  void lightNext();
  void toggleQuestion();
  void follow();

  std::vector<figure::Slide> slides_;
  std::size_t index_ = 0;
  bool hidesAnswer_ = false;  ///< of a slide that is no question itself
  bool isContrasty_;
  std::optional<std::size_t> lit_;
  bool zoomed_ = false;
  QWidget* console_ = nullptr;
  SlideView* mirror_ = nullptr;
  SlideView* coming_ = nullptr;
  QLabel* position_ = nullptr;
};

}  // namespace memlane::ui
