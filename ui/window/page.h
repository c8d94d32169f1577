#pragma once

#include <QWidget>

#include "core/figure/deck.h"
#include "ui/window/cursor.h"

namespace memlane::ui {

/// What fills the main window below its bar. The bar shows the page's title and tools, and names the device and
/// exports the step that its cursor is on.
class Page : public QWidget {
 public:
  using QWidget::QWidget;

  [[nodiscard]] Cursor& runCursor() { return cursor_; }
  /// Buttons for the bar, which takes them over; null for none. Asked for once.
  [[nodiscard]] virtual QWidget* makeTools() { return nullptr; }
  /// Whether files like this one are this page's, rather than the program page's.
  [[nodiscard]] virtual bool takes(const QString& /*path*/) const { return false; }
  /// Never builds or runs the user's code.
  virtual void open(const QString& /*path*/) {}
  /// What there is to present or export, and which of its slides is showing. Asked only while the cursor has steps.
  [[nodiscard]] virtual std::pair<figure::Deck, std::size_t> slides() {
    figure::Deck deck(cursor_.recording());
    deck.reshape(cursor_.shapes());
    return {std::move(deck), cursor_.step()};
  }
  /// May ask the user about unsaved work.
  [[nodiscard]] virtual bool mayClose() { return true; }

 private:
  Cursor cursor_;
};

}  // namespace memlane::ui
