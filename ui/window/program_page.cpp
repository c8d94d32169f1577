#include "ui/window/program_page.h"

#include <QAction>
#include <QBoxLayout>
#include <QDir>
#include <QInputDialog>
#include <QLabel>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QSettings>
#include <QSplitter>
#include <QToolButton>

#include "core/report/report.h"
#include "core/run/build/toolkit.h"
#include "ui/paint/fonts.h"
#include "ui/window/editor.h"
#include "ui/window/finding_card.h"
#include "ui/window/inspector.h"
#include "ui/window/memory_plot.h"
#include "ui/window/project_folder.h"
#include "ui/window/run_options.h"
#include "ui/window/scene_view.h"
#include "ui/window/snippet.h"
#include "ui/window/source_pane.h"
#include "ui/window/style.h"
#include "ui/window/timeline.h"

namespace memlane::ui {
namespace {

constexpr const char* kNotRunYet = "Nothing has been built or run yet. Press Run to see this program's memory.";

QBoxLayout* tightColumn(QWidget* owner) {
  auto* layout = new QVBoxLayout(owner);
  layout->setContentsMargins({});
  layout->setSpacing(0);
  return layout;
}

bool agreesToFetch(QWidget* page) {
  return QMessageBox::question(page, "Fetch nvcc", qString(run::Toolkit::fetchQuestion())) == QMessageBox::Yes;
}

std::vector<NamedText> textsOf(const SourcePane& sources) {
  std::vector<NamedText> texts;
  for (const Editor* editor : sources.editors()) texts.push_back({editor->name(), editor->text()});
  return texts;
}

QString inviteToRun(const QString& folder, const QStringList& programs) {
  const QDir root(folder);
  if (root.exists("Makefile") || root.exists("CMakeLists.txt")) {
    return "Press Run to build these sources together.\nTo use the project's own build, give its command and program "
           "in the options (Ctrl+,).";
  }
  if (programs.size() > 1)
    return QString("There are %1 programs here. Run builds the one whose tab is in view.").arg(programs.size());
  return programs.isEmpty()
             ? "No source here has a main. Give a build command and a program in the options (Ctrl+,), and press Run."
             : kNotRunYet;
}

}  // namespace

ProgramPage::ProgramPage(QWidget* parent)
    : Page(parent),
      sources_(new SourcePane(runCursor())),
      options_(new RunOptions),
      output_(new QPlainTextEdit),
      view_(new SceneView(runCursor())),
      card_(new FindingCard(runCursor())),
      finding_([this](const QString& message) { print(message); }) {
  auto* sides = new QSplitter;
  sides->setHandleWidth(1);
  sides->setChildrenCollapsible(false);
  sides->addWidget(makeLeftSide());
  sides->addWidget(makeRightSide());
  sides->setStretchFactor(0, 1);
  sides->setStretchFactor(1, 3);
  sides->setSizes({380, 985});
  sides->restoreState(QSettings().value("sides").toByteArray());
  connect(sides, &QSplitter::splitterMoved, this, [sides] { QSettings().setValue("sides", sides->saveState()); });
  QBoxLayout* layout = tightColumn(this);
  layout->addWidget(sides, 1);
  layout->addWidget(new Timeline(runCursor()));

  connect(&runner_, &Runner::finished, this, &ProgramPage::showRun);
  connect(&runner_, &Runner::failed, this, &ProgramPage::showFailure);
  connect(&runner_, &Runner::toolkitFetched, this, [this] { run(); });
  connect(&runner_, &Runner::printed, this, &ProgramPage::print);
  connect(sources_, &SourcePane::notice, this, [this](const QString& text) { print('\n' + text + '\n'); });
  connect(sources_, &SourcePane::edited, this, &ProgramPage::retitle);
  connect(sources_, &SourcePane::edited, card_, &FindingCard::refresh, Qt::QueuedConnection);
  connect(&runCursor(), &Cursor::recordingChanged, card_, &FindingCard::refresh, Qt::QueuedConnection);
  card_->offerFixes([this](const rules::Fix& fix) { return sources_->canApply(fix); });
  connect(card_, &FindingCard::fixWanted, this, [this](const rules::Fix& fix) {
    sources_->apply(fix);
    run();
  });
  ui::addAction(*this, "Save", QKeySequence::Save, [this] { sources_->save(true); });

  name_ = "untitled.cu";
  sources_->showText(name_, {});
  view_->setPlaceholder(
      "Open or drop a CUDA program, a project's folder or a trace.\nOr paste code at the left, and press Run.");
}

QWidget* ProgramPage::makeLeftSide() {
  output_->setAccessibleName("Program output");
  output_->setObjectName("output");
  output_->setReadOnly(true);
  output_->setMaximumBlockCount(5000);
  auto* outputPane = new QWidget;
  QBoxLayout* column = tightColumn(outputPane);
  column->setContentsMargins(12, 10, 0, 0);
  QLabel* heading = plainLabel("section", "PROGRAM OUTPUT");
  heading->setIndent(4);
  column->addWidget(heading);
  column->addWidget(output_);
  outputPane->setAutoFillBackground(true);
  options_->setAutoFillBackground(true);

  auto* inspector = new Inspector(runCursor());
  inspector->offerRecording([this](std::uint64_t size) { run(size); });
  auto* side = new QSplitter(Qt::Vertical);
  side->setHandleWidth(1);
  for (QWidget* pane : std::initializer_list<QWidget*>{options_, sources_, inspector, outputPane})
    side->addWidget(pane);
  options_->hide();
  side->setStretchFactor(1, 1);
  side->setSizes({260, 560, 235, 96});
  return side;
}

QWidget* ProgramPage::makeRightSide() {
  auto* side = new QWidget;
  QBoxLayout* column = tightColumn(side);
  column->addWidget(view_, 1);
  auto* below = new QVBoxLayout;
  below->setContentsMargins(16, 0, 16, 12);
  below->setSpacing(8);
  below->addWidget(card_);
  column->addLayout(below);
  return side;
}

QWidget* ProgramPage::makeTools() {
  QAction* start = ui::addAction(*this, "Run", QKeySequence("Ctrl+R"), [this] { run(); });
  QAction* stop = ui::addAction(*this, "Stop", QKeySequence("Ctrl+."), [this] { runner_.stop(); });
  QAction* options = ui::addAction(*this, "Arguments and build options", QKeySequence("Ctrl+,"),
                                   [this] { options_->setVisible(options_->isHidden()); });
  QAction* plot = ui::addAction(*this, "Memory in use", QKeySequence("Ctrl+M"),
                                [this] { showMemoryPlot(plot_ == nullptr || plot_->isHidden()); });
  QAction* search = ui::addAction(*this, "Find a variable or address", QKeySequence::Find, [this] { find(); });
  options->setIcon(iconOf("sliders"));
  plot->setIcon(iconOf("graph-up"));
  search->setIcon(iconOf("search"));
  for (QAction* action : {options, plot}) action->setCheckable(true);
  QLabel* activity = plainLabel("muted");
  QToolButton* stopButton = buttonFor(stop);

  auto* tools = new QWidget;
  auto* row = new QHBoxLayout(tools);
  row->setContentsMargins({});
  row->addWidget(activity);
  for (QToolButton* button : {stopButton, buttonFor(search, "flat"), buttonFor(plot, "flat"),
                              buttonFor(options, "flat"), buttonFor(start, "primary")}) {
    row->addWidget(button);
  }
  const auto follow = [=, this](const QString& text) {
    activity->setText(activity->fontMetrics().elidedText(text, Qt::ElideMiddle, 260));
    stop->setEnabled(!text.isEmpty() && traceBeingOpened_.isEmpty());
    stopButton->setVisible(stop->isEnabled());
  };
  connect(&runner_, &Runner::activityChanged, tools, follow);
  connect(&runCursor(), &Cursor::recordingChanged, tools, [=, this] { search->setEnabled(runCursor().hasSteps()); });
  follow({});
  search->setEnabled(false);
  if (QSettings().value("memoryPlot").toBool()) plot->trigger();
  return tools;
}

/// Made when first wanted, to keep it out of the way to the first picture.
void ProgramPage::showMemoryPlot(bool shown) {
  if (plot_ == nullptr) {
    plot_ = new QFrame;
    plot_->setProperty("role", "card");
    tightColumn(plot_)->addWidget(new MemoryPlot(runCursor()));
    view_->parentWidget()->layout()->itemAt(1)->layout()->addWidget(plot_);
  }
  plot_->setVisible(shown);
  QSettings().setValue("memoryPlot", shown);
}

void ProgramPage::retitle() {
  setWindowTitle(name_ + (std::ranges::any_of(sources_->editors(), &Editor::hasUnsavedEdits) ? " •" : ""));
}

bool ProgramPage::mayClose() { return sources_->mayDiscard(); }

void ProgramPage::open(const QString& path) {
  if (!sources_->mayDiscard()) return;
  if (path.endsWith(".mlane")) {
    traceBeingOpened_ = path;
    return runner_.open(path.toStdString());
  }
  try {
    openSources(path);
  } catch (const std::exception& error) {
    showFailure(error.what());
  }
}

void ProgramPage::open(const std::shared_ptr<const scene::Recording>& recording, scene::StepIndex step) {
  if (!sources_->mayDiscard()) return;
  runner_.abandon();
  traceBeingOpened_ = "a lesson";
  showRun(recording);
  runCursor().seek(step);
}

void ProgramPage::openSources(const QString& path) {
  const QFileInfo file(QDir::cleanPath(path));
  sources_->showFiles(file.isDir() ? path : file.path(), file.isDir() ? sourcesIn(path) : QStringList(file.fileName()));
  const QStringList programs = programsAmong(textsOf(*sources_));
  for (Editor* editor : sources_->editors()) {
    if (editor->name() == programs.value(0)) sources_->setCurrentWidget(editor);
  }
  runner_.abandon();
  runCursor().setRecording(nullptr);
  options_->recall(path);
  deviceMemory_ = 0;
  output_->clear();
  name_ = file.fileName();
  retitle();
  view_->setPlaceholder(file.isDir() ? inviteToRun(path, programs) : kNotRunYet);
  view_->setFocus();
}

QStringList ProgramPage::sourcesAndHeaderFolders() {
  const std::vector<NamedText> files = textsOf(*sources_);
  if (files.empty()) return {};
  const QStringList programs = programsAmong(files);
  if (const QString inView = files.at(sources_->currentIndex()).name; programs.contains(inView)) program_ = inView;
  if (!programs.contains(program_)) program_ = programs.value(0);

  const bool movesAway = !sources_->folder().isEmpty() && !options_->request({}).folder.empty();
  const auto spelled = [&](const QString& name) -> QString {
    if (movesAway) return QDir(sources_->folder()).filePath(name);
    return name.startsWith('-') ? "./" + name : name;  // a name from a trace must not pass for a flag
  };
  QStringList words;
  for (const QString& source : sourcesOf(program_, files)) words << spelled(source);
  for (const QString& folder : headerFoldersOf(files)) {
    if (folder != "." && QDir::isRelativePath(folder)) words << "-I" + spelled(folder);
  }
  return words;
}

void ProgramPage::run(std::uint64_t fullBlockSize) {
  const std::vector<Editor*> editors = sources_->editors();
  if (editors.size() == 1 && options_->request({}).program.empty() && !definesMain(editors.front()->text())) {
    editors.front()->replaceRange(0, editors.front()->length(), withMain(editors.front()->text()).toUtf8());
  }
  if (!sources_->save(false)) return;
  std::vector<Runner::Text> texts;
  for (Editor* editor : sources_->folder().isEmpty() ? editors : std::vector<Editor*>()) {
    editor->rename(qString(Runner::stagedName(editor->name().toStdString()).string()));
    texts.push_back({editor->name().toStdString(), editor->contents().toStdString()});
  }
  run::Request request = options_->request(sourcesAndHeaderFolders());
  if (editors.empty() && request.program.empty())
    return print("\nThere is no source to run. Open one, or name a program in the options.\n");
  const bool builds = request.program.empty() || !request.buildCommand.empty();
  if (builds && !run::Toolkit::find() && agreesToFetch(this)) return runner_.fetchToolkit();
  request.folder = sources_->folder().toStdString() / request.folder;
  request.deviceMemory = deviceMemory_;
  request.fullBlockSize = fullBlockSize;
  stepToKeep_ = fullBlockSize != 0 ? std::optional(runCursor().step()) : std::nullopt;
  options_->remember();
  output_->clear();
  sources_->showErrors({});
  traceBeingOpened_.clear();
  runner_.run(std::move(request), std::move(texts));
}

void ProgramPage::showRun(const std::shared_ptr<const scene::Recording>& recording) {
  const replay::History& history = recording->history;
  if (!std::exchange(traceBeingOpened_, {}).isEmpty()) {
    sources_->closeAll();
    options_->recall({});
    deviceMemory_ = history.run().device == trace::DeviceKind::Emulated ? history.device().capacity : 0;
    output_->clear();
    constexpr std::size_t kMostOutput = std::size_t{256} << 10U;  // the pane keeps only its last lines anyway
    const std::string_view output = history.output();
    print(qString(output.substr(output.size() - std::min(output.size(), kMostOutput))));
    name_ = QFileInfo(qString(history.run().program)).fileName();
  }
  runCursor().setRecording(recording, std::exchange(stepToKeep_, {}));
  retitle();
  view_->setPlaceholder("This run has no steps to show.");
  if (const auto& ending = history.ending(); ending && ending->outcome == trace::Outcome::BuildFailed) {
    print(qString(ending->reason));
    const QString reason = qString(ending->reason);
    QString text = sources_->showErrors(reason) ? "The compiler's messages are at their lines."
                                                : "The build's messages are at the lower left.";
    if (sources_->count() == 1 && (reason.contains("undefined reference") || reason.contains("No such file")))
      text += "\nFor a program of several files, open their folder (Ctrl+Shift+O).";
    view_->setPlaceholder(text);
  } else {
    print(qString(report::endingText(history)) + '\n');
  }
  if (!runCursor().hasSteps()) return;
  view_->setFocus();
  runCursor().animate(runCursor().step());
}

void ProgramPage::showFailure(const QString& message) {
  traceBeingOpened_.clear();
  view_->setPlaceholder(message);
  print('\n' + message + '\n');
}

void ProgramPage::print(const QString& text) {
  output_->moveCursor(QTextCursor::End);
  output_->insertPlainText(output_->document()->isEmpty() && text.startsWith('\n') ? text.mid(1) : text);
}

void ProgramPage::find() {
  const QString query = QInputDialog::getText(this, "Find", "A variable, or an address such as 0x7ffc0010").trimmed();
  if (query.isEmpty() || !runCursor().hasSteps()) return;
  finding_.request([this, query, recording = runCursor().recording(), step = runCursor().step()] {
    return [this, query, found = scene::lookUp(*recording, step, query.toStdString())] {
      found ? runCursor().select({*found}) : print(QString("\nThere is no %1 at this step.\n").arg(query));
    };
  });
}

}  // namespace memlane::ui
