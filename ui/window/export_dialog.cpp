#include "ui/window/export_dialog.h"

#include <QApplication>
#include <QCheckBox>
#include <QClipboard>
#include <QComboBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSlider>

#include "core/trace/output_file.h"
#include "ui/export/exporter.h"
#include "ui/export/stills.h"
#include "ui/paint/fonts.h"
#include "ui/window/style.h"

namespace memlane::ui {
namespace {

figure::View viewOf(const QString& text) {
  figure::View view;
  view.read(text.toStdString());
  return view;
}

QString askForFile(QWidget* owner, const QString& title, const QString& suffix) {
  QFileDialog dialog(owner, title, "figure." + suffix, "*." + suffix);
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix(suffix);
  return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().value(0) : QString();
}

}  // namespace

ExportDialog::ExportDialog(figure::Deck deck, std::size_t index, double time, QWidget* parent)
    : QDialog(parent),
      deck_(std::move(deck)),
      anchor_(qString(deck_.anchorOf(index))),
      form_(new QFormLayout),
      format_(new QComboBox),
      preview_(plainLabel()),
      status_(plainLabel("muted")),
      previewing_([this](const QString& message) {
        image_ = {};
        showPreview();
        preview_->setText(message);
      }),
      exporting_([this](const QString& message) { status_->setText("Not exported: " + message); }) {
  setWindowTitle("Export");
  format_->addItems({"PNG", "SVG", "PDF", "GIF", "MP4", "HTML"});
  format_->setObjectName("format");
  connect(format_, &QComboBox::currentIndexChanged, this, &ExportDialog::refresh);
  form_->addRow("Format", format_);
  addFields(index, time);
  preview_->setObjectName("preview");
  preview_->setAlignment(Qt::AlignCenter);
  preview_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  status_->setObjectName("status");
  for (QLabel* label : {preview_, status_}) label->setWordWrap(true);

  auto* layout = new QGridLayout(this);
  layout->setHorizontalSpacing(16);
  layout->addWidget(preview_, 0, 0);
  layout->addLayout(form_, 0, 1);
  layout->addWidget(status_, 1, 0);
  layout->addLayout(makeButtons(), 1, 1);
  layout->setColumnStretch(0, 1);
  layout->setRowStretch(0, 1);
  resize(1180, 660);
  refresh();
}

void ExportDialog::addFields(std::size_t index, double time) {
  constexpr int kMoments = 100;
  addChoice("Steps", "step", {{"This step", anchor_}, {"All steps", "all"}});
  addChoice("Picture", "picture", {{"As shown", ""}, {"Device memory to scale", "map"}, {"Memory in use", "plot"}});
  auto* moment = new QSlider(Qt::Horizontal);
  moment->setRange(0, kMoments);
  moment->setValue(static_cast<int>(time * kMoments));
  moment->setEnabled(!deck_.at(index).asks);
  connect(moment, &QSlider::valueChanged, this, &ExportDialog::refresh);
  addField("Moment", "time", moment, [=] {
    return moment->value() < kMoments ? QString::number(static_cast<double>(moment->value()) / kMoments) : QString();
  });
  addChoice("Theme", "theme", {{"Light", ""}, {"Dark", "dark"}, {"Print", "print"}, {"High contrast", "contrast"}});
  addText("Title", "title", "The step's own");
  addText("Blocks", "blocks", "All; or names, such as a, b");
  QStringList shapes;
  for (const auto& [block, columns] : deck_.at(index).shapes) shapes << qString(block) + '=' + QString::number(columns);
  deck_.reshape({});  // the field stands for them, so that a saved view has them too
  addText("Row lengths", "columns", "The blocks' own; or a=8", shapes.join(", "));
  addText("Outline", "select", "Names of values");
  auto* callouts = new QPlainTextEdit;
  callouts->setProperty("role", "field");
  callouts->setPlaceholderText("name: text");
  callouts->setTabChangesFocus(true);
  callouts->setMaximumHeight(48);
  connect(callouts, &QPlainTextEdit::textChanged, this, &ExportDialog::refresh);
  addField("Callouts", "callout", callouts, [=] { return callouts->toPlainText(); });
  addText("Source lines", "source", "A number");
  addText("Width", "width", deck_.isLesson() ? "820" : "1200");
  addText("Scale", "scale", "2");
  addText("Slide size", "size", "None; or 1920x1080");
  addFlag("Only the picture", "crop");
  if (!deck_.isLesson()) addFlag("Without the finding's text", "no-finding");
  addFlag("Transparent background", "transparent");
  if (!deck_.questions().empty()) addFlag("Worksheet, with no answers", "worksheet");
}

void ExportDialog::addField(const QString& label, const QString& setting, QWidget* widget, Reader reader) {
  widget->setObjectName(setting);
  form_->addRow(label, widget);
  fields_.emplace_back(setting, std::move(reader));
}

void ExportDialog::addChoice(const QString& label, const QString& setting,
                             const QList<std::pair<QString, QString>>& choices) {
  auto* box = new QComboBox;
  for (const auto& [name, value] : choices) box->addItem(name, value);
  connect(box, &QComboBox::currentIndexChanged, this, &ExportDialog::refresh);
  addField(label, setting, box, [=] { return box->currentData().toString(); });
}

void ExportDialog::addText(const QString& label, const QString& setting, const QString& example, const QString& text) {
  auto* edit = new QLineEdit(text);
  edit->setPlaceholderText(example);
  connect(edit, &QLineEdit::textChanged, this, &ExportDialog::refresh);
  addField(label, setting, edit, [=] { return edit->text(); });
}

void ExportDialog::addFlag(const QString& label, const QString& setting) {
  auto* box = new QCheckBox(label);
  connect(box, &QCheckBox::toggled, this, &ExportDialog::refresh);
  addField({}, setting, box, [=] { return QString(box->isChecked() ? "yes" : ""); });
}

QLayout* ExportDialog::makeButtons() {
  auto* row = new QHBoxLayout;
  const auto add = [&](const QString& name, const std::function<void()>& act) {
    auto* button = new QPushButton(name);
    button->setObjectName(name);
    button->setAutoDefault(false);
    connect(button, &QPushButton::clicked, this, act);
    row->addWidget(button);
    return button;
  };
  const auto copy = [this] {
    QApplication::clipboard()->setImage(image_);
    status_->setText("The picture is on the clipboard.");
  };
  needPicture_ = {add("Copy", copy), add("Save view…", [this] { saveView(); }),
                  add("Export…", [this] { chooseFile(); })};
  add("Close", [this] { close(); });
  return row;
}

QString ExportDialog::viewText() const {
  QString text;
  for (const auto& [setting, reader] : fields_) {
    for (const QString& value : reader().split('\n')) {
      if (!value.trimmed().isEmpty()) text += setting + ": " + value.trimmed() + '\n';
    }
  }
  return text;
}

void ExportDialog::refresh() {
  previewing_.request([this, text = viewText(), name = "figure." + format_->currentText()] {
    figure::View view = viewFor(name.toStdString(), viewOf(text));
    view.step = anchor_.toStdString();
    const auto figures = figure::figuresOf(deck_, view, false, 1, measurer());
    return [this, image = imageOf(figures.front().second.at(view.time), view)] {
      image_ = image;
      showPreview();
    };
  });
}

void ExportDialog::showPreview() {
  for (QPushButton* button : needPicture_) button->setEnabled(!image_.isNull());
  if (image_.isNull()) return;
  QPixmap pixmap = QPixmap::fromImage(
      image_.scaled(preview_->size() * devicePixelRatioF(), Qt::KeepAspectRatio, Qt::SmoothTransformation));
  pixmap.setDevicePixelRatio(devicePixelRatioF());
  preview_->setPixmap(pixmap);
}

void ExportDialog::resizeEvent(QResizeEvent* /*event*/) { showPreview(); }

void ExportDialog::chooseFile() {
  if (const QString path = askForFile(this, "Export", format_->currentText().toLower()); !path.isEmpty())
    exportTo(path);
}

void ExportDialog::exportTo(const QString& path) {
  status_->setText("Exporting…");
  exporting_.request([this, path, text = viewText()] {
    exportDeck(deck_, viewOf(text), path.toStdString());
    return [this, path] { status_->setText("Exported " + path); };
  });
}

void ExportDialog::saveView() {
  const QString path = askForFile(this, "Save the view", "view");
  if (path.isEmpty()) return;
  try {
    trace::writeFile(path.toStdString(), viewText().toStdString());
    status_->setText("Saved. To draw it again: memlane export RUN --view " + path + " -o FILE");
  } catch (const std::system_error& error) {
    status_->setText(QString("Not saved: ") + error.what());
  }
}

}  // namespace memlane::ui
