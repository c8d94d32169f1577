#include "ui/present/presentation.h"

#include <QAction>
#include <QGridLayout>
#include <QGuiApplication>
#include <QLabel>
#include <QMouseEvent>
#include <QScreen>
#include <QSettings>
#include <QToolButton>

namespace memlane::ui {

Presentation::Presentation(const figure::Deck& deck, std::size_t from, QWidget* owner)
    : SlideView(owner), isContrasty_(QSettings().value("presentInContrast").toBool()) {
  std::tie(slides_, index_) = deck.talk(from);
  setWindowFlag(Qt::Window);
  setWindowTitle("memlane");
  setAttribute(Qt::WA_DeleteOnClose);
  setContextMenuPolicy(Qt::ActionsContextMenu);
  for (const Command& command : commands()) {
    auto* action = new QAction(command.name, this);
    action->setObjectName(command.name);
    action->setShortcuts(command.keys);
    action->setToolTip(action->shortcut().toString(QKeySequence::NativeText));
    action->setData(command.hasButton);
    connect(action, &QAction::triggered, this, command.act);
    addAction(action);
  }
}

std::vector<Presentation::Command> Presentation::commands() {
  const auto toggleContrast = [this] {
    QSettings().setValue("presentInContrast", isContrasty_ = !isContrasty_);
    follow();
  };
  const auto toggleBlank = [this] {
    setBlank(!blank());
    follow();
  };
  // Clickers send Page Up and Page Down, and B or a full stop to blank.
  return {{"Back",
           {Qt::Key_PageUp, Qt::Key_Left, Qt::Key_Up, Qt::Key_Backspace},
           [this] { goTo(std::max<std::size_t>(index_, 1) - 1, false); }},
          {"Next", {Qt::Key_PageDown, Qt::Key_Right, Qt::Key_Down, Qt::Key_Space, Qt::Key_Return}, [this] { next(); }},
          {"Play again", {Qt::Key_R}, [this] { goTo(index_, true); }},
          {"First", {Qt::Key_Home}, [this] { goTo(0, false); }, false},
          {"Last", {Qt::Key_End}, [this] { goTo(slides_.size() - 1, false); }, false},
          {"Hide the answer", {Qt::Key_H}, [this] { toggleQuestion(); }},
          {"Spotlight", {Qt::Key_S}, [this] { lightNext(); }},
          {"Zoom", {Qt::Key_Z}, [this] { light(lit_.value_or(0), !zoomed_); }},
          {"High contrast", {Qt::Key_C}, toggleContrast},
          {"Blank", {Qt::Key_B, Qt::Key_Period}, toggleBlank},
          {"End", {Qt::Key_Escape}, [this] { close(); }}};
}

void Presentation::start() {
  QScreen* const own = parentWidget() != nullptr ? parentWidget()->screen() : QGuiApplication::primaryScreen();
  for (QScreen* other : QGuiApplication::screens()) {
    // A screen that mirrors this one has the same corner.
    if (other->geometry().topLeft() != own->geometry().topLeft()) return startOn(other, own);
  }
  startOn(own, nullptr);
}

void Presentation::startOn(QScreen* audience, QScreen* presenter) {
  const auto fill = [](QWidget& window, QScreen* screen) {
    window.setScreen(screen);
    window.setGeometry(screen->geometry());
    window.showFullScreen();
    window.activateWindow();
  };
  fill(*this, audience);
  if (presenter != nullptr) {
    fill(*(console_ = makeConsole()), presenter);
    const QSizeF shape = audience->size();
    for (SlideView* view : {mirror_, coming_}) view->setAspect(shape.width() / shape.height());
  }
  goTo(index_, false);
}

QWidget* Presentation::makeConsole() {
  auto* console = new QWidget(this, Qt::Window);
  console->setObjectName("console");
  console->setWindowTitle("memlane: presenter");
  console->installEventFilter(this);
  console->addActions(actions());
  auto* buttons = new QHBoxLayout;
  for (QAction* action : actions()) {
    if (!action->data().toBool()) continue;
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setFocusPolicy(Qt::NoFocus);
    buttons->addWidget(button);
  }
  auto* layout = new QGridLayout(console);
  layout->addWidget(position_ = new QLabel, 0, 0);
  layout->addWidget(new QLabel("Next"), 0, 1);
  layout->addWidget(mirror_ = new SlideView, 1, 0, 2, 1);
  layout->addWidget(coming_ = new SlideView, 1, 1);
  layout->addLayout(buttons, 3, 0, 1, 2, Qt::AlignCenter);
  coming_->setObjectName("coming");
  for (const auto& [column, stretch] : {std::pair(0, 3), std::pair(1, 2)}) layout->setColumnStretch(column, stretch);
  for (const auto& [row, stretch] : {std::pair(1, 2), std::pair(2, 1)}) layout->setRowStretch(row, stretch);
  return console;
}

/// A click first undoes whatever covers the slide, so that nothing goes by unseen.
void Presentation::next() {
  if (blank()) {
    setBlank(false);
    follow();
  } else if (hidesAnswer_) {
    goTo(index_, true);
  } else if (moving()) {
    finishMotion();
    if (mirror_ != nullptr) mirror_->finishMotion();
  } else if (index_ + 1 < slides_.size()) {
    goTo(index_ + 1, true);
  }
}

void Presentation::goTo(std::size_t index, bool moves) {
  index_ = index;
  hidesAnswer_ = false;
  setBlank(false);
  setSlide(slides_[index], moves);
  if (console_ != nullptr) {
    mirror_->setSlide(slides_[index], moves);
    coming_->setSlide(index + 1 < slides_.size() ? std::optional(slides_[index + 1]) : std::nullopt);
  }
  light(std::nullopt, false);
}

void Presentation::toggleQuestion() {
  if (hidesAnswer_) return goTo(index_, true);
  if (slides_[index_].asks) return;
  const figure::Slide question = slides_[index_].asQuestion();
  hidesAnswer_ = true;
  setSlide(question);
  if (console_ != nullptr) {
    mirror_->setSlide(question);
    coming_->setSlide(slides_[index_]);
  }
  light(std::nullopt, false);
}

void Presentation::lightNext() {
  const std::size_t block = lit_ ? *lit_ + 1 : 0;
  const bool exists = figure() != nullptr && block < figure()->blocks().size();
  light(exists ? std::optional(block) : std::nullopt, exists && zoomed_);
}

void Presentation::light(std::optional<std::size_t> block, bool zooms) {
  lit_ = block;
  zoomed_ = zooms;
  follow();
}

void Presentation::follow() {
  const Theme& theme = themeNamed(isContrasty_ ? "contrast" : "light");
  for (SlideView* view : {static_cast<SlideView*>(this), mirror_}) {
    if (view == nullptr) continue;
    view->setTheme(theme);
    view->spotlight(lit_, zoomed_);
  }
  if (console_ == nullptr) return;
  position_->setText(QString("Slide %1 of %2%3").arg(index_ + 1).arg(slides_.size()).arg(blank() ? ", blanked" : ""));
}

/// A click on a block lights it, a second zooms, and a third lets go. Anywhere else it goes on.
void Presentation::mousePressEvent(QMouseEvent* event) {
  if (event->button() != Qt::LeftButton) return;
  const std::optional<std::size_t> block = blank() ? std::nullopt : blockAt(event->position());
  if (block && !zoomed_) return light(block, block == lit_);
  lit_ ? light(std::nullopt, false) : next();
}

/// Closing the console ends the talk, whose slides would otherwise be stranded on the other screen.
bool Presentation::eventFilter(QObject* /*watched*/, QEvent* event) {
  if (event->type() == QEvent::Close) close();
  return false;
}

}  // namespace memlane::ui
