// The dialogs in which a teacher makes lesson files.
#pragma once

#include <QDialog>

#include "core/lessons/lesson.h"

class QFormLayout;
class QLabel;
class QLineEdit;
class QListWidget;
class QTableWidget;

namespace memlane::ui {

/// Asks for a title and a file, and stays open with the reason if that cannot be written.
class CourseDialog : public QDialog {
 public:
  /// Accepts the dialog if all goes well.
  void saveTo(const QString& path);

 protected:
  CourseDialog(const QString& heading, QWidget* parent);
  /// Throws an exception that says what is missing.
  [[nodiscard]] virtual lessons::Course course(const std::string& title) const = 0;
  [[nodiscard]] QFormLayout& form() const { return *form_; }

 private:
  void chooseFile();
  bool attempt(const std::function<void(const lessons::Course&)>& use);

  QFormLayout* form_;
  QLineEdit* title_;
  QLabel* problem_;
};

/// Captions for the steps of a run.
class LessonDialog : public CourseDialog {
 public:
  LessonDialog(std::shared_ptr<const scene::Recording> run, scene::StepIndex current, QWidget* parent);

 private:
  [[nodiscard]] lessons::Course course(const std::string& title) const override;

  std::shared_ptr<const scene::Recording> run_;
  QLineEdit* summary_;
  QTableWidget* steps_;
};

/// A choice of lessons, in order.
class LectureDialog : public CourseDialog {
 public:
  explicit LectureDialog(QWidget* parent);

 private:
  [[nodiscard]] lessons::Course course(const std::string& title) const override;
  void moveCurrent(int by);

  QListWidget* lessons_;
};

}  // namespace memlane::ui
