// The look of the widgets. They hear of a new theme by QEvent::StyleChange.
#pragma once

#include <QIcon>
#include <QKeySequence>

#include "ui/paint/theme.h"

class QAction;
class QLabel;
class QToolButton;
class QWidget;

namespace memlane::ui {

const Theme& currentTheme();
/// "light", "dark", or "system" for whichever of them the desktop uses.
void applyTheme(std::string_view name);

/// One of the embedded icons, which takes its colour from the current theme.
QIcon iconOf(const QString& name, scene::Tone tone = scene::Tone::Text);

/// A label that never reads its text as markup. Roles: "section", "muted", "heading", "code", or none.
QLabel* plainLabel(const char* role = "", const QString& text = {});
/// Gives `widget` another role in the style sheet.
void setRole(QWidget& widget, const char* role);

/// An action that works whenever `owner` is in view. Its tip names its keys.
QAction* addAction(QWidget& owner, const QString& name, const QKeySequence& keys,
                   const std::function<void()>& onTrigger);
/// Roles: "primary", "flat", "round", or none.
QToolButton* buttonFor(QAction* action, const char* role = "");

}  // namespace memlane::ui
