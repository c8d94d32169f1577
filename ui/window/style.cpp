#include "ui/window/style.h"

#include <QAction>
#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QLabel>
#include <QPainter>
#include <QStyle>
#include <QSvgRenderer>
#include <QToolButton>

#include "ui/paint/fonts.h"

namespace memlane::ui {
namespace {

using scene::Tone;

const Theme* theme = &themeNamed("light");

constexpr const char* kStyleSheet = R"(
QMainWindow, QDialog { background: @ground; }
[role=bar], [role=side], [role=foot] { background: @card; }
[role=foot] { border-top: 1px solid @border; }
QFrame[role=bar] { border-bottom: 1px solid @border; }
QSplitter::handle { background: @border; }
QLabel[role=section] { color: @muted; font-size: 11px; font-weight: 600; }
QLabel[role=muted] { color: @muted; }
QLabel[role=heading] { font-size: 15px; font-weight: 600; }
QLabel[role=code], QPlainTextEdit { font-family: "JetBrains Mono"; font-size: 12px; }
QLabel[role=origin] { font-family: "JetBrains Mono"; font-size: 12px; color: @muted; }
QFrame[role=elsewhere] { border: 2px solid @border; }
QFrame[role=error], QFrame[role=warning], QFrame[role=elsewhere], QFrame[role=card] { background: @card; border-radius: 9px; }
QFrame[role=error] { border: 2px solid @wrong; }
QFrame[role=warning] { border: 2px solid @moving; }
QFrame[role=card] { border: 1px solid @border; }
QFrame[role=well] { background: @ground; border-radius: 6px; }
QToolButton, QPushButton { background: @card; border: 1px solid @border; border-radius: 6px; padding: 5px 12px; }
QToolButton:hover, QPushButton:hover { background: @hover; }
QToolButton:focus, QPushButton:focus, QLineEdit:focus { border-color: @accent; }
QToolButton:disabled { color: @faint; }
QToolButton[role=primary]:enabled, QToolButton[role=page]:checked { background: @accent; border-color: @accent; color: @card; }
QToolButton[role=flat] { border-color: transparent; padding: 5px; }
QToolButton[role=flat]:checked { background: @hover; }
QToolButton[role=flat]:focus { border-color: @accent; }
QToolButton[role=round] { background: @accent; border: none; border-radius: 17px; padding: 0; }
QToolButton[role=link] { border: none; background: none; padding: 0; color: @accent; font-size: 12px; }
QToolButton[role=link]:focus, QToolButton[role=link]:hover { text-decoration: underline; }
QToolButton::menu-indicator { image: none; }
QLineEdit, QPlainTextEdit[role=field] { border: 1px solid @border; border-radius: 6px; padding: 4px 6px; background: @card; }
QToolTip { background: @card; color: @text; border: 1px solid @border; }
QPlainTextEdit, QScrollArea, QTabWidget::pane { border: none; background: @card; }
QTabBar::tab { background: @card; color: @muted; padding: 6px 12px; border-bottom: 2px solid @card; }
QTabBar::tab:selected { color: @text; border-bottom-color: @accent; }
QScrollBar { background: transparent; width: 9px; height: 9px; }
QScrollBar::handle { background: @border; border-radius: 4px; min-width: 24px; min-height: 24px; }
QScrollBar::add-line, QScrollBar::sub-line, QScrollBar::add-page, QScrollBar::sub-page { background: none; width: 0; height: 0; }
)";

class ThemedIcon : public QIconEngine {
 public:
  ThemedIcon(QString name, Tone tone) : name_(std::move(name)), tone_(tone) {}

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State /*state*/) override {
    QFile file(":/icons/" + name_ + ".svg");
    if (!file.open(QIODevice::ReadOnly)) return;
    const QColor colour =
        tone_ == Tone::Card ? theme->card() : theme->line(mode == QIcon::Disabled ? Tone::Faint : tone_);
    QSvgRenderer(file.readAll().replace("currentColor", colour.name().toLatin1())).render(painter, rect);
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
    QPixmap result(size);
    result.fill(Qt::transparent);
    QPainter painter(&result);
    paint(&painter, result.rect(), mode, state);
    return result;
  }

  [[nodiscard]] QIconEngine* clone() const override { return new ThemedIcon(name_, tone_); }

 private:
  QString name_;
  Tone tone_;
};

QPalette paletteOf(const Theme& of) {
  QPalette palette(of.card(), of.card());
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::HighlightedText}) {
    palette.setColor(role, of.line(Tone::Text));
    palette.setColor(QPalette::Disabled, role, of.line(Tone::Faint));
  }
  palette.setColor(QPalette::Base, of.card());
  palette.setColor(QPalette::Highlight, of.soft(Tone::Host));
  palette.setColor(QPalette::Link, of.line(Tone::Host));
  palette.setColor(QPalette::PlaceholderText, of.line(Tone::Muted));
  return palette;
}

}  // namespace

const Theme& currentTheme() { return *theme; }

void applyTheme(std::string_view name) {
  // An empty palette brings the desktop's back, so that it can be read.
  QApplication::setPalette(QPalette());
  const bool desktopIsDark = QApplication::palette().window().color().lightnessF() < 0.5;
  theme = &themeNamed(name == "dark" || (name != "light" && desktopIsDark) ? "dark" : "light");
  QFont font = fontOf(scene::Font::Body);
  font.setPixelSize(13);
  QApplication::setStyle("Fusion");
  QApplication::setFont(font);
  QApplication::setPalette(paletteOf(*theme));
  QString sheet = kStyleSheet;
  const std::array<std::pair<const char*, QColor>, 10> colours{{{"@ground", theme->background},
                                                                {"@card", theme->card()},
                                                                {"@border", theme->border()},
                                                                {"@hover", theme->soft(Tone::Text)},
                                                                {"@text", theme->line(Tone::Text)},
                                                                {"@muted", theme->line(Tone::Muted)},
                                                                {"@faint", theme->line(Tone::Faint)},
                                                                {"@accent", theme->line(Tone::Host)},
                                                                {"@moving", theme->line(Tone::Moving)},
                                                                {"@wrong", theme->line(Tone::Wrong)}}};
  for (const auto& [key, colour] : colours) sheet.replace(key, colour.name());
  qApp->setStyleSheet(sheet);
}

QIcon iconOf(const QString& name, Tone tone) { return QIcon(new ThemedIcon(name, tone)); }

QLabel* plainLabel(const char* role, const QString& text) {
  auto* label = new QLabel;
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  label->setProperty("role", role);
  return label;
}

void setRole(QWidget& widget, const char* role) {
  if (widget.property("role") == role) return;
  widget.setProperty("role", role);
  widget.style()->unpolish(&widget);
  widget.style()->polish(&widget);
}

QAction* addAction(QWidget& owner, const QString& name, const QKeySequence& keys,
                   const std::function<void()>& onTrigger) {
  auto* action = new QAction(name, &owner);
  action->setObjectName(name);
  action->setShortcut(keys);
  if (!keys.isEmpty()) action->setToolTip(name + " (" + keys.toString(QKeySequence::NativeText) + ")");
  owner.addAction(action);
  QObject::connect(action, &QAction::triggered, &owner, onTrigger);
  return action;
}

QToolButton* buttonFor(QAction* action, const char* role) {
  auto* button = new QToolButton;
  button->setDefaultAction(action);
  button->setAccessibleName(action->text());
  button->setProperty("role", role);
  return button;
}

}  // namespace memlane::ui
