#include "ui/window/run_options.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QProcess>
#include <QSettings>
#include <QUrl>

namespace memlane::ui {
namespace {

QString keyOf(const QString& project) { return "projects/" + QUrl::toPercentEncoding(project); }

void appendWords(std::vector<std::string>& to, const QStringList& words) {
  for (const QString& word : words) to.push_back(word.toStdString());
}

}  // namespace

RunOptions::RunOptions(QWidget* parent) : QWidget(parent), input_(new QPlainTextEdit), device_(new QComboBox) {
  auto* form = new QFormLayout(this);
  form->setContentsMargins(16, 10, 12, 10);
  const auto addField = [&](const QString& name, const QString& example) {
    auto* field = new QLineEdit;
    field->setObjectName(name);
    field->setPlaceholderText(example);
    form->addRow(name, field);
    return field;
  };
  arguments_ = addField("Arguments", R"(64 "two words")");
  input_->setProperty("role", "field");
  input_->setFixedHeight(52);
  input_->setTabChangesFocus(true);
  form->addRow("Standard input", input_);
  device_->addItems({"A GPU if there is one", "GPU", "Emulated"});  // in the order of run::DeviceChoice
  form->addRow("Device", device_);
  flags_ = addField("Compiler flags", "-I include -DN=4");
  build_ = addField("Build command", "make");
  program_ = addField("Program", "what that command makes");
  folder_ = addField("Working folder", "that of the sources");
}

void RunOptions::recall(const QString& project) {
  project_ = project;
  const QVariantMap values = project.isEmpty() ? QVariantMap() : QSettings().value(keyOf(project)).toMap();
  for (QLineEdit* field : {arguments_, flags_, build_, program_, folder_})
    field->setText(values[field->objectName()].toString());
  input_->setPlainText(values["Input"].toString());
  device_->setCurrentIndex(std::clamp(values["Device"].toInt(), 0, device_->count() - 1));
}

void RunOptions::remember() const {
  if (project_.isEmpty()) return;
  QVariantMap values{{"Input", input_->toPlainText()}, {"Device", device_->currentIndex()}};
  for (const QLineEdit* field : {arguments_, flags_, build_, program_, folder_})
    values[field->objectName()] = field->text();
  QSettings().setValue(keyOf(project_), values);
}

run::Request RunOptions::request(const QStringList& sources) const {
  run::Request request{.program = program_->text().toStdString(),
                       .buildCommand = build_->text().toStdString(),
                       .folder = folder_->text().toStdString(),
                       .device = static_cast<run::DeviceChoice>(device_->currentIndex()),
                       .input = input_->toPlainText().toStdString()};
  if (request.program.empty()) appendWords(request.sourcesAndFlags, sources + QProcess::splitCommand(flags_->text()));
  appendWords(request.arguments, QProcess::splitCommand(arguments_->text()));
  return request;
}

}  // namespace memlane::ui
