#pragma once

#include <QWidget>
#include <functional>

class QComboBox;
class QFormLayout;
class QSpinBox;

namespace memlane::ui {

/// Labelled fields under headings. Each field's object name is its first label.
class Form : public QWidget {
 public:
  /// `onEdit` is called for the user's changes, not for those made inside quietly().
  explicit Form(std::function<void()> onEdit);

 protected:
  void addHeading(const QString& text);
  QSpinBox* addNumber(const QString& label, int least, int most);
  QComboBox* addChoice(const QString& label, const QStringList& choices);
  void relabel(QWidget& field, const QString& label);
  void quietly(const std::function<void()>& change);
  [[nodiscard]] QFormLayout& rows() const { return *rows_; }

 private:
  void addField(const QString& label, QWidget& field);
  void noteEdit() const;

  std::function<void()> onEdit_;
  QFormLayout* rows_;
  bool quiet_ = false;
};

}  // namespace memlane::ui
