#pragma once

#include <QWidget>

#include "core/run/run.h"

class QComboBox;
class QLineEdit;
class QPlainTextEdit;

namespace memlane::ui {

/// How the program is built and started. Remembered for each file and folder.
class RunOptions : public QWidget {
 public:
  explicit RunOptions(QWidget* parent = nullptr);

  /// An empty `project` starts afresh, and is not remembered.
  void recall(const QString& project);
  void remember() const;
  /// Runs `sources`, unless a program is named.
  [[nodiscard]] run::Request request(const QStringList& sources) const;

 private:
  QString project_;
  QLineEdit* arguments_;
  QPlainTextEdit* input_;
  QLineEdit* flags_;
  QLineEdit* build_;
  QLineEdit* program_;
  QLineEdit* folder_;
  QComboBox* device_;
};

}  // namespace memlane::ui
