#include "ui/lab/lab_page.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QFileDialog>
#include <QMenu>
#include <QMessageBox>
#include <QScrollArea>
#include <QTextDocument>
#include <QToolButton>

#include "core/lab/saved_program.h"
#include "core/matrix/file.h"
#include "core/trace/output_file.h"
#include "ui/lab/copy_form.h"
#include "ui/lab/matrix_form.h"
#include "ui/lab/plots.h"
#include "ui/lab/trip_view.h"
#include "ui/paint/fonts.h"
#include "ui/window/finding_card.h"
#include "ui/window/style.h"
#include "ui/window/timeline.h"

namespace memlane::ui {
namespace {

constexpr std::string_view kSprings = R"(%%MatrixMarket matrix coordinate real symmetric
5 5 9
1 1 2
2 1 -1
2 2 3
3 2 -2
3 3 5
4 3 -3
4 4 7
5 4 -4
5 5 9
)";

QBoxLayout* tight(QBoxLayout* layout, std::initializer_list<QWidget*> widgets = {}) {
  layout->setContentsMargins({});
  layout->setSpacing(0);
  for (QWidget* widget : widgets) layout->addWidget(widget, 1);
  return layout;
}

QToolButton* menuButton(const QString& name, const QList<QAction*>& actions) {
  auto* button = new QToolButton;
  button->setText(name);
  button->setMenu(new QMenu(button));
  button->menu()->addActions(actions);
  button->setPopupMode(QToolButton::InstantPopup);
  return button;
}

QBoxLayout* rowOf(std::initializer_list<QToolButton*> buttons) {
  auto* row = new QHBoxLayout;
  for (QToolButton* button : buttons) {
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    row->addWidget(button, button->sizeHint().width());
  }
  return row;
}

lab::RoundTrip allIn(layout::Kind kind, lab::RoundTrip trip) {
  trip.host = trip.device = kind;
  return trip;
}

}  // namespace

LabPage::LabPage()
    : matrixForm_(new MatrixForm([this] { followMatrixForm(); })),
      copyForm_(new CopyForm([this] { runTrip(copyForm_->call()); })),
      compare_(ui::addAction(*this, "Compare", {}, [this] { toggleComparing(compare_->isChecked()); })),
      save_(ui::addAction(*this, "Save as a CUDA program…", QKeySequence::Save, [this] { saveProgram(); })),
      measure_(ui::addAction(*this, "Measure on this GPU", {}, [this] { measureRates(); })),
      finding_(new QWidget),
      plots_(new QWidget),
      leftPlot_(new PlotCard),
      rightPlot_(new PlotCard),
      rightTimeline_(new Timeline(rightCursor_)),
      matrix_(std::make_shared<NamedMatrix>(NamedMatrix{"a chain of five springs", matrix::parse(kSprings)})),
      job_([this](const QString& message) { showMessage(message); }) {
  compare_->setCheckable(true);
  const auto mark = [this](std::optional<layout::Index> index) {
    for (TripView* view : {left_, right_}) view->mark(index);
  };
  left_ = new TripView(runCursor(), mark);
  right_ = new TripView(rightCursor_, mark);
  QBoxLayout* sides = tight(new QHBoxLayout);
  sides->addWidget(makeSide());
  sides->addWidget(makeStage(), 1);
  QBoxLayout* column = tight(new QVBoxLayout(this));
  column->addLayout(sides, 1);
  column->addLayout(tight(new QHBoxLayout, {new Timeline(runCursor()), rightTimeline_}));
  setMode(Mode::Trip);
}

LabPage::~LabPage() { stop_.request_stop(); }

QWidget* LabPage::makeSide() {
  auto* side = new QFrame;
  side->setProperty("role", "side");
  auto* column = new QVBoxLayout(side);
  column->setContentsMargins(14, 2, 14, 6);
  column->setSpacing(4);
  column->addWidget(matrixForm_);
  column->addWidget(copyForm_);

  column->addSpacing(6);
  column->addStretch();
  column->addLayout(rowOf({menuButton("Try a classic mistake", mistakeActions()), buttonFor(compare_, "page")}));
  column->addLayout(rowOf({menuButton("Run a kernel", kernelActions()), menuButton("Upload rates", rateActions())}));
  column->addLayout(rowOf({buttonFor(save_)}));
  auto* scroller = new QScrollArea;
  scroller->setWidget(side);
  scroller->setWidgetResizable(true);
  scroller->setFixedWidth(296);
  return scroller;
}

QList<QAction*> LabPage::mistakeActions() {
  QList<QAction*> actions;
  for (const lab::Mistake& mistake : lab::mistakes()) {
    actions << ui::addAction(*this, qString(mistake.title).replace('&', "&&"), {},
                             [this, &mistake] { runMistake(mistake); });
  }
  return actions;
}

QList<QAction*> LabPage::kernelActions() {
  const auto choose = [this] {
    if (const QString path = QFileDialog::getOpenFileName(this, "Open a matrix"); !path.isEmpty()) open(path);
  };
  const auto paste = [this] {
    runKernel(Kernel::Diagonal, [text = QApplication::clipboard()->text().toStdString()] {
      return NamedMatrix{"the pasted matrix", matrix::parse(text)};
    });
  };
  return {ui::addAction(*this, "Diagonal", {}, [this] { runKernel(Kernel::Diagonal); }),
          ui::addAction(*this, "Eigenvalues and eigenvectors", {}, [this] { runKernel(Kernel::Eigen); }),
          ui::addAction(*this, "Open a matrix…", {}, choose),
          ui::addAction(*this, "Paste a matrix", QKeySequence::Paste, paste),
          ui::addAction(*this, "Back to the layouts", {}, [this] { runTrip(std::nullopt); })};
}

QList<QAction*> LabPage::rateActions() {
  const auto choose = [this] {
    const QString path = QFileDialog::getOpenFileName(this, "A trace from memlane lab --rates", {}, "Traces (*.mlane)");
    if (!path.isEmpty()) takeRatesFrom(path);
  };
  return {measure_, ui::addAction(*this, "Take from a trace…", {}, choose)};
}

QWidget* LabPage::makeStage() {
  auto* stage = new QWidget;
  tight(new QHBoxLayout(plots_), {leftPlot_, rightPlot_})->setSpacing(12);
  tight(new QHBoxLayout(finding_), {new FindingCard(runCursor())});
  auto* below = new QVBoxLayout;
  below->setContentsMargins(16, 0, 16, 12);
  below->addWidget(finding_);
  below->addWidget(plots_);
  QBoxLayout* column = tight(new QVBoxLayout(stage));
  column->addLayout(tight(new QHBoxLayout, {left_, right_}), 1);
  column->addLayout(below);
  return stage;
}

void LabPage::showEvent(QShowEvent* /*event*/) {
  if (requests_ == 0) followMatrixForm();
}

bool LabPage::takes(const QString& path) const { return matrix::hasMatrixExtension(path.toStdString()); }

void LabPage::open(const QString& path) {
  runKernel(Kernel::Diagonal,
            [path] { return NamedMatrix{QFileInfo(path).fileName(), matrix::readFile(path.toStdString())}; });
}

std::pair<figure::Deck, std::size_t> LabPage::slides() {
  if (mode_ != Mode::Compare || !rightCursor_.hasSteps()) return Page::slides();
  const figure::Slide right{rightCursor_.recording(), rightCursor_.step()};
  return {figure::Deck(runCursor().recording(), std::make_shared<figure::Slide>(right)), runCursor().step()};
}

void LabPage::request(Mode mode, const std::function<Then(const Run&)>& work) {
  // A kernel can take minutes and is worth stopping; a round trip is quicker than starting the lab again.
  if (mode_ == Mode::Kernel) std::exchange(stop_, {}).request_stop();
  if (mode != mode_) setMode(mode);
  job_.request(
      [this, mode, work, wish = matrixForm_->wish(), stop = stop_.get_token(), number = ++requests_]() -> Then {
        try {
          const Then then =
              work([&](const lab::Experiment& experiment) { return experimenter_.run(wish, experiment, stop); });
          return [this, mode, then, number] {
            isLatest_ = number == requests_;
            if (mode == mode_) then();
          };
        } catch (const std::exception&) {
          if (!stop.stop_requested()) throw;
          return [] {};
        }
      });
}

void LabPage::setMode(Mode mode) {
  mode_ = mode;
  const bool comparing = mode == Mode::Compare;
  compare_->setChecked(comparing);
  matrixForm_->setComparing(comparing);
  copyForm_->setVisible(mode == Mode::Trip);
  for (QWidget* widget : std::initializer_list<QWidget*>{right_, rightTimeline_}) widget->setVisible(comparing);
  for (QAction* action : {save_, measure_}) action->setEnabled(false);
  showMessage("Running…");
}

void LabPage::showMessage(const QString& message) {
  for (TripView* view : {left_, right_}) view->showMessage(message);
  finding_->hide();
  plots_->hide();
}

void LabPage::followMatrixForm() {
  if (mode_ == Mode::Compare) return compare();
  runTrip(std::nullopt);
}

void LabPage::runTrip(const std::optional<lab::CopyCall>& call) {
  lab::RoundTrip trip = matrixForm_->trip();
  trip.call = call;
  request(Mode::Trip, [this, trip](const Run& run) {
    return [this, trip, trial = run(trip)] {
      showTrip(trip, trial);
      const std::uint64_t bytes = trip.depth * trip.rows * trip.columns * infoOf(trip.element).size;
      if (isLatest_ && !trip.call) copyForm_->display(rightUpload(trip, trial.reply), bytes);
    };
  });
}

void LabPage::runMistake(const lab::Mistake& mistake) {
  request(Mode::Trip, [this, &mistake, setting = settingFor(mistake, matrixForm_->trip())](const Run& run) {
    const lab::RoundTrip trip = commit(mistake, setting, run(setting).reply);
    return [this, trip, trial = run(trip)] {
      if (!isLatest_) return;
      matrixForm_->display(trip);
      copyForm_->display(trip.call, 0);
      showTrip(trip, trial);
      runCursor().animate(runCursor().step());
    };
  });
}

void LabPage::showTrip(const lab::RoundTrip& trip, const Trial& trial) {
  trip_ = trip;
  const replay::History& history = trial.recording->history;
  const bool hasFinding = trial.recording->chiefFinding() != nullptr;
  setTitle(QString("%1 to %2").arg(qString(infoOf(trip.host).title), qString(infoOf(trip.device).title)));
  save_->setEnabled(true);
  measure_->setEnabled(history.run().device == trace::DeviceKind::Gpu);
  finding_->setVisible(hasFinding);
  plots_->setVisible(!hasFinding);
  left_->showTrip(trip, trial, false);
  const std::uint64_t modelled = matrixForm_->wish().pitchAlignment;
  leftPlot_->showPadding(trip.columns, infoOf(trip.element).size, modelled != 0 ? modelled : kGpuPitchAlignment);
  noteRates(history);
}

void LabPage::toggleComparing(bool comparing) {
  if (!comparing) return runTrip(std::nullopt);
  lab::RoundTrip trip = matrixForm_->trip();
  trip.host = layout::Kind::Jagged;
  trip.device = layout::Kind::Flattened;
  matrixForm_->display(trip);
  compare();
}

void LabPage::compare() {
  const lab::RoundTrip both = matrixForm_->trip();
  request(Mode::Compare, [this, left = allIn(both.host, both), right = allIn(both.device, both)](const Run& run) {
    return [this, left, right, leftTrial = run(left), rightTrial = run(right)] {
      setTitle(QString("%1 beside %2").arg(qString(infoOf(left.host).title), qString(infoOf(right.host).title)));
      left_->showTrip(left, leftTrial, true);
      right_->showTrip(right, rightTrial, true);
    };
  });
}

void LabPage::runKernel(Kernel kernel, std::function<NamedMatrix()> load) {
  const bool isEigen = kernel == Kernel::Eigen;
  request(Mode::Kernel, [this, isEigen, load = std::move(load), kept = matrix_](const Run& run) {
    const auto input = load ? std::make_shared<const NamedMatrix>(load()) : kept;
    const matrix::Matrix& matrix = input->matrix;
    if (load) QMetaObject::invokeMethod(this, [this, input] { matrix_ = input; });
    const Trial trial = run(isEigen ? lab::Experiment(lab::eigenproblemOf(matrix)) : lab::diagonalOf(matrix));
    return [this, isEigen, input, trial, sparsity = Sparsity::of(matrix)] {
      setTitle((isEigen ? "Eigenvalues of " : "Diagonal of ") + input->name);
      plots_->show();
      left_->showKernel(trial);
      leftPlot_->showSparsity(sparsity);
      rightPlot_->showValues(isEigen ? "Spectrum" : "Diagonal", lab::doublesIn(trial.reply.values),
                             !isEigen && input->matrix.isComplex);
    };
  });
  showMessage("Running…");
}

void LabPage::measureRates() {
  request(Mode::Trip, [this, wish = matrixForm_->wish(), trip = trip_](const Run& run) {
    experimenter_.labOn(wish).measureUploadRates();
    return [this, trip, trial = run(trip)] { showTrip(trip, trial); };
  });
  showMessage("Measuring…");
}

void LabPage::takeRatesFrom(const QString& path) {
  request(Mode::Trip, [this, path](const Run&) {
    const auto recording = scene::Recording::open(path.toStdString());
    requireRatesIn(recording->history);
    return [this, recording] {
      noteRates(recording->history);
      runTrip(std::nullopt);
    };
  });
}

void LabPage::noteRates(const replay::History& history) {
  if (auto rates = lab::uploadRatesIn(history.remarks()); !rates.empty()) {
    rates_ = std::move(rates);
    ratesGpu_ = qString(history.device().name);
  }
  const bool hasFlatHost = trip_.host == layout::Kind::Flat;
  rightPlot_->showRates(rates_, ratesGpu_, hasFlatHost ? lab::wayOf(trip_.device, trip_.memory) : "");
}

void LabPage::setTitle(const QString& title) {
  const std::uint64_t modelled = matrixForm_->wish().pitchAlignment;
  setWindowTitle(modelled == 0 ? title : QString("Model with a %1 B pitch: %2").arg(QString::number(modelled), title));
}

void LabPage::saveProgram() {
  const QString path = QFileDialog::getSaveFileName(this, "Save as a CUDA program", "lab.cu", "CUDA (*.cu)");
  try {
    if (!path.isEmpty()) trace::writeFile(path.toStdString(), programFor(trip_));
  } catch (const std::system_error& error) {
    QMessageBox::warning(this, "Save", Qt::convertFromPlainText(QString::fromUtf8(error.what())));
  }
}

}  // namespace memlane::ui
