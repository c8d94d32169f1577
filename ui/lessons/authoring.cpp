#include "ui/lessons/authoring.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QRegularExpression>
#include <QTableWidget>
#include <QTimer>
#include <QToolButton>

#include "core/lessons/library.h"
#include "core/lessons/recording.h"
#include "ui/paint/fonts.h"
#include "ui/window/style.h"

namespace memlane::ui {
namespace {

enum Column : std::uint8_t { StepColumn, QuestionColumn, CaptionColumn };

/// The run's outline, and the current step; of a long run, those nearest to that step.
std::vector<std::size_t> stepsToOffer(const figure::Deck& deck, std::size_t current) {
  constexpr std::ptrdiff_t kEachSide = 150;
  std::vector<std::size_t> steps = deck.outline();
  auto place = std::ranges::lower_bound(steps, current);
  if (place == steps.end() || *place != current) place = steps.insert(place, current);
  return {place - std::min(kEachSide, place - steps.begin()), place + std::min(kEachSide, steps.end() - place)};
}

}  // namespace

CourseDialog::CourseDialog(const QString& heading, QWidget* parent)
    : QDialog(parent), form_(new QFormLayout), title_(new QLineEdit), problem_(plainLabel()) {
  setWindowTitle(heading);
  setAttribute(Qt::WA_DeleteOnClose);
  title_->setObjectName("title");
  problem_->setObjectName("problem");
  problem_->setWordWrap(true);
  form_->addRow("Title", title_);
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel);
  connect(buttons, &QDialogButtonBox::accepted, this, &CourseDialog::chooseFile);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  auto* layout = new QVBoxLayout(this);
  layout->addLayout(form_, 1);
  layout->addWidget(problem_);
  layout->addWidget(buttons);
}

bool CourseDialog::attempt(const std::function<void(const lessons::Course&)>& use) {
  try {
    use(course(title_->text().trimmed().toStdString()));
    return true;
  } catch (const std::exception& error) {
    problem_->setText(QString("Not saved: ") + error.what());
    return false;
  }
}

void CourseDialog::chooseFile() {
  if (!attempt([](const lessons::Course&) { create_directories(lessons::usersFolder()); })) return;
  const QString extension = qString(lessons::kExtension);
  const QString name = title_->text().trimmed().toLower().replace(
      QRegularExpression(R"(\W+)", QRegularExpression::UseUnicodePropertiesOption), "-");
  QFileDialog dialog(this, windowTitle(), qString(lessons::usersFolder().string()) + '/' + name + extension,
                     "Lessons (*" + extension + ')');
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix(extension);
  if (dialog.exec() == QDialog::Accepted) saveTo(dialog.selectedFiles().value(0));
}

void CourseDialog::saveTo(const QString& path) {
  if (attempt([&](const lessons::Course& course) { lessons::writeCourse(path.toStdString(), course); })) accept();
}

LessonDialog::LessonDialog(std::shared_ptr<const scene::Recording> run, scene::StepIndex current, QWidget* parent)
    : CourseDialog("Save as a lesson", parent),
      run_(std::move(run)),
      summary_(new QLineEdit),
      steps_(new QTableWidget(0, 3)) {
  steps_->setAccessibleName("Steps");
  steps_->setHorizontalHeaderLabels({"Step", "Question, asked before it is shown", "Caption"});
  steps_->verticalHeader()->hide();
  steps_->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
  steps_->horizontalHeader()->setSectionResizeMode(StepColumn, QHeaderView::ResizeToContents);
  steps_->setEditTriggers(QAbstractItemView::AllEditTriggers);
  for (const std::size_t index : stepsToOffer(figure::Deck(run_), current)) {
    const auto step = static_cast<scene::StepIndex>(index);
    const int row = steps_->rowCount();
    steps_->insertRow(row);
    auto* name =
        new QTableWidgetItem(qString(run_->history.label(step) + "  " + run_->placeOf(run_->history.location(step))));
    name->setFlags(Qt::ItemIsEnabled | Qt::ItemIsUserCheckable);
    name->setCheckState(step == current ? Qt::Checked : Qt::Unchecked);
    name->setData(Qt::UserRole, step);
    steps_->setItem(row, StepColumn, name);
    for (const Column column : {QuestionColumn, CaptionColumn}) steps_->setItem(row, column, new QTableWidgetItem);
  }
  connect(steps_, &QTableWidget::itemChanged, this, [this](const QTableWidgetItem* item) {
    if (item->column() != StepColumn) steps_->item(item->row(), StepColumn)->setCheckState(Qt::Checked);
  });
  form().addRow("About", summary_);
  form().addRow(plainLabel("muted",
                           "Tick the steps to show. In a caption, {name} is a variable's value. "
                           "The lesson holds this run's sources and recorded memory."));
  form().addRow(steps_);
  resize(980, 560);
  for (int row = 0; row < steps_->rowCount(); ++row) {
    const QTableWidgetItem* step = steps_->item(row, StepColumn);
    if (step->checkState() == Qt::Checked)
      QTimer::singleShot(0, this, [this, step] { steps_->scrollToItem(step, QAbstractItemView::PositionAtCenter); });
  }
}

lessons::Course LessonDialog::course(const std::string& title) const {
  std::vector<lessons::Caption> captions;
  for (int row = 0; row < steps_->rowCount(); ++row) {
    if (steps_->item(row, StepColumn)->checkState() != Qt::Checked) continue;
    const scene::StepIndex step = steps_->item(row, StepColumn)->data(Qt::UserRole).toUInt();
    const auto textIn = [&](Column column) { return steps_->item(row, column)->text().trimmed().toStdString(); };
    if (!textIn(QuestionColumn).empty()) captions.push_back({step, textIn(QuestionColumn), true});
    captions.push_back({step, textIn(CaptionColumn)});
  }
  return lessons::lessonOfRun(*run_, title, summary_->text().toStdString(), std::move(captions));
}

LectureDialog::LectureDialog(QWidget* parent) : CourseDialog("Make a lecture", parent), lessons_(new QListWidget) {
  lessons_->setAccessibleName("Lessons");
  lessons_->setDragDropMode(QAbstractItemView::InternalMove);
  for (const lessons::Entry& entry : lessons::library()) {
    if (!entry.isRecorded()) continue;
    auto* item = new QListWidgetItem(qString(entry.name), lessons_);
    item->setCheckState(Qt::Unchecked);
    item->setData(Qt::UserRole, qString(entry.path.string()));
  }
  auto* row = new QHBoxLayout;
  row->addWidget(plainLabel("muted", "Tick the lessons, and drag them into order."), 1);
  row->addWidget(buttonFor(ui::addAction(*this, "Up", QKeySequence("Ctrl+Up"), [this] { moveCurrent(-1); })));
  row->addWidget(buttonFor(ui::addAction(*this, "Down", QKeySequence("Ctrl+Down"), [this] { moveCurrent(1); })));
  form().addRow(row);
  form().addRow(lessons_);
  resize(520, 620);
}

void LectureDialog::moveCurrent(int by) {
  const int from = lessons_->currentRow();
  if (from < 0 || from + by < 0 || from + by >= lessons_->count()) return;
  lessons_->insertItem(from + by, lessons_->takeItem(from));
  lessons_->setCurrentRow(from + by);
}

lessons::Course LectureDialog::course(const std::string& title) const {
  std::vector<std::filesystem::path> files;
  for (int row = 0; row < lessons_->count(); ++row) {
    const QListWidgetItem& item = *lessons_->item(row);
    if (item.checkState() == Qt::Checked) files.emplace_back(item.data(Qt::UserRole).toString().toStdString());
  }
  if (title.empty() || files.empty()) throw std::invalid_argument("a lecture needs a title and at least one lesson");
  return lessons::lectureOf(title, files);
}

}  // namespace memlane::ui
