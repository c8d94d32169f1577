#include "ui/lab/form.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QScopedValueRollback>
#include <QSpinBox>

#include "ui/window/style.h"

namespace memlane::ui {

Form::Form(std::function<void()> onEdit) : onEdit_(std::move(onEdit)), rows_(new QFormLayout(this)) {
  rows_->setContentsMargins({});
  rows_->setVerticalSpacing(3);
}

void Form::addHeading(const QString& text) {
  QLabel* heading = plainLabel("section", text);
  heading->setContentsMargins(0, 6, 0, 0);
  rows_->addRow(heading);
}

void Form::addField(const QString& label, QWidget& field) {
  constexpr int kLabelWidth = 84;  // so that the fields of two forms line up
  QLabel* name = plainLabel();
  name->setMinimumWidth(kLabelWidth);
  rows_->addRow(name, &field);
  field.setObjectName(label);
  field.setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  relabel(field, label);
}

void Form::relabel(QWidget& field, const QString& label) {
  static_cast<QLabel*>(rows_->labelForField(&field))->setText(label);
  field.setAccessibleName(label);
}

QSpinBox* Form::addNumber(const QString& label, int least, int most) {
  auto* field = new QSpinBox;
  field->setRange(least, most);
  field->setButtonSymbols(QAbstractSpinBox::NoButtons);
  field->setFixedHeight(field->fontMetrics().height() + 9);  // as a choice is, so that all fits a laptop's screen
  addField(label, *field);
  connect(field, &QSpinBox::valueChanged, this, &Form::noteEdit);
  return field;
}

QComboBox* Form::addChoice(const QString& label, const QStringList& choices) {
  auto* field = new QComboBox;
  field->addItems(choices);
  field->setMaxVisibleItems(static_cast<int>(choices.size()));
  addField(label, *field);
  connect(field, &QComboBox::currentIndexChanged, this, &Form::noteEdit);
  return field;
}

void Form::quietly(const std::function<void()>& change) {
  const QScopedValueRollback quiet(quiet_, true);
  change();
}

void Form::noteEdit() const {
  if (!quiet_) onEdit_();
}

}  // namespace memlane::ui
