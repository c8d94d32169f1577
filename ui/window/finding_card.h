#pragma once

#include <QFrame>

#include "ui/window/cursor.h"

class QLabel;
class QToolButton;

namespace memlane::ui {

/// The finding of the cursor's step, or else the run's chief one; for a clean run, what was checked.
/// It keeps one finding while the cursor moves, so that the picture above it keeps its size.
class FindingCard : public QFrame {
  Q_OBJECT

 public:
  explicit FindingCard(Cursor& cursor, QWidget* parent = nullptr);

  /// Null for a clean run.
  [[nodiscard]] const rules::Finding* finding() const { return finding_; }
  /// Offers "Apply and run again" for fixes that `canApply` accepts.
  void offerFixes(std::function<bool(const rules::Fix&)> canApply);
  void refresh();

 Q_SIGNALS:
  void fixWanted(const memlane::rules::Fix& fix);
  void lessonWanted(const QString& name);

 private:
  void showFinding(const scene::Recording& recording);
  void showOutcome(const scene::Recording& recording);

  Cursor& cursor_;
  const rules::Finding* finding_ = nullptr;
  std::function<bool(const rules::Fix&)> canApply_;
  QLabel* badge_;
  QLabel* message_;
  QLabel* origin_;
  QLabel* notes_;
  QLabel* help_;
  QLabel* fix_;
  QFrame* well_;
  QToolButton* apply_;
  QToolButton* show_;
  QToolButton* lesson_;
};

}  // namespace memlane::ui
