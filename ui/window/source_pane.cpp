#include "ui/window/source_pane.h"

#include <QDir>
#include <QFileDialog>
#include <QMessageBox>
#include <QPainter>
#include <QRegularExpression>
#include <QTabBar>

#include "ui/paint/fonts.h"
#include "ui/paint/painter.h"
#include "ui/window/editor.h"
#include "ui/window/style.h"

namespace memlane::ui {
namespace {

QString titleOf(const Editor& editor) {
  return QFileInfo(editor.name()).fileName().replace('&', "&&") + (editor.hasUnsavedEdits() ? " •" : "");
}

}  // namespace

SourcePane::SourcePane(Cursor& cursor, QWidget* parent) : QTabWidget(parent), cursor_(cursor) {
  setAccessibleName("Sources");
  setDocumentMode(true);
  setTabBarAutoHide(true);
  tabBar()->setDrawBase(false);
  connect(&cursor, &Cursor::recordingChanged, this, &SourcePane::addSourcesOfRun);
  connect(&cursor, &Cursor::stepChanged, this, &SourcePane::markStep);
  connect(&watcher_, &QFileSystemWatcher::fileChanged, this, &SourcePane::reload);
}

std::vector<Editor*> SourcePane::editors() const {
  std::vector<Editor*> all(count());
  for (int tab = 0; tab < count(); ++tab) all[tab] = static_cast<Editor*>(widget(tab));
  return all;
}

void SourcePane::closeAll() {
  for (const Editor* editor : editors()) delete editor;
  if (!watcher_.files().isEmpty()) watcher_.removePaths(watcher_.files());
  folder_.clear();
}

void SourcePane::showFiles(const QString& folder, const QStringList& names) {
  std::vector<QByteArray> texts;
  texts.reserve(names.size());
  for (const QString& name : names) texts.push_back(readSource(QDir(folder).filePath(name)));
  closeAll();
  folder_ = folder;
  for (qsizetype i = 0; i < names.size(); ++i) add(new Editor(names[i], QDir(folder).filePath(names[i]), texts[i]));
  Q_EMIT edited();
}

void SourcePane::showText(const QString& name, const QByteArray& text) {
  closeAll();
  add(new Editor(name, {}, text));
  Q_EMIT edited();
}

void SourcePane::add(Editor* editor) {
  addTab(editor, titleOf(*editor));
  if (!editor->path().isEmpty()) watcher_.addPath(editor->path());
  connect(editor, &Editor::textChanged, this, &SourcePane::retitle);
  connect(editor, &Editor::lineClicked, this, [this, editor](int line) {
    if (!cursor_.hasSteps()) return;
    for (const trace::Source& source : cursor_.recording()->history.sources()) {
      if (editorOf(source.id) != editor) continue;
      if (const auto step = cursor_.recording()->stepAtLine(source.id, line, cursor_.step())) cursor_.animate(*step);
    }
  });
}

void SourcePane::retitle() {
  for (Editor* editor : editors()) {
    // Each change lays out all the tabs again.
    if (tabText(indexOf(editor)) != titleOf(*editor)) setTabText(indexOf(editor), titleOf(*editor));
  }
  Q_EMIT edited();
}

Editor* SourcePane::editorNamed(const QString& name) const {
  for (Editor* editor : editors()) {
    if (QDir::cleanPath(editor->name()) == QDir::cleanPath(name) || editor->path() == name) return editor;
  }
  return nullptr;
}

Editor* SourcePane::editorOf(trace::SourceId source) const {
  const trace::Source& recorded = cursor_.recording()->history.source(source);
  Editor* editor = editorNamed(qString(recorded.path));
  return editor != nullptr && editor->contents().toStdString() == recorded.text ? editor : nullptr;
}

void SourcePane::addSourcesOfRun() {
  if (!cursor_.recording()) return;
  for (const trace::Source& source : cursor_.recording()->history.sources()) {
    const QString name = qString(source.path);
    if (source.text.empty() || editorNamed(name) != nullptr) continue;
    // With a folder, the run was made here and now, so its paths can be trusted; those of an opened trace cannot.
    add(new Editor(name, folder_.isEmpty() ? QString() : QDir(folder_).filePath(name),
                   QByteArray::fromStdString(source.text)));
  }
  Q_EMIT edited();
}

void SourcePane::markStep() {
  update();
  for (Editor* editor : editors()) editor->markStep(0, false);
  if (!cursor_.hasSteps()) return;
  const rules::Finding* finding = cursor_.recording()->findingAt(cursor_.step());
  const bool isWrong = finding != nullptr && finding->severity != rules::Severity::Note && finding->location.line != 0;
  const trace::Location location = isWrong ? finding->location : cursor_.recording()->history.location(cursor_.step());
  if (Editor* editor = editorOf(location.source)) {
    setCurrentWidget(editor);
    editor->markStep(static_cast<int>(location.line), isWrong);
  }
}

void SourcePane::reload(const QString& path) {
  Editor* editor = editorNamed(path);
  if (editor == nullptr) return;
  try {
    if (!editor->noticeChangeOnDisk())
      Q_EMIT notice(editor->name() + " has changed on disk. Your edits are kept; saving or running replaces the file.");
    watcher_.addPath(path);  // a file that was replaced is no longer watched
  } catch (const std::exception& error) {
    Q_EMIT notice(error.what());
  }
  retitle();
}

bool SourcePane::save(bool evenWithoutFile) {
  for (Editor* editor : editors()) {
    const bool isNew = editor->path().isEmpty();
    if (isNew ? !evenWithoutFile || (!editor->hasUnsavedEdits() && editor != currentWidget())
              : !editor->hasUnsavedEdits())
      continue;
    const QString path =
        isNew ? QFileDialog::getSaveFileName(this, "Save the source", QFileInfo(editor->name()).fileName())
              : editor->path();
    if (path.isEmpty()) return false;
    try {
      editor->saveAs(path);
      watcher_.addPath(path);
    } catch (const std::exception& error) {
      Q_EMIT notice(error.what());
      return false;
    }
  }
  retitle();
  return true;
}

bool SourcePane::mayDiscard() {
  if (std::ranges::none_of(editors(), &Editor::hasUnsavedEdits)) return true;
  const auto answer = QMessageBox::question(this, "Unsaved edits", "Save your edits first?",
                                            QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
  if (answer != QMessageBox::Discard) return answer == QMessageBox::Save && save(true);
  for (Editor* editor : editors()) editor->discardDraft();
  return true;
}

bool SourcePane::canApply(const rules::Fix& fix) const {
  return std::ranges::all_of(fix.edits, [&](const rules::Edit& edit) { return editorOf(edit.source) != nullptr; });
}

void SourcePane::apply(const rules::Fix& fix) {
  if (!canApply(fix)) return;
  std::vector<Editor*> targets;
  targets.reserve(fix.edits.size());
  for (const rules::Edit& edit : fix.edits) targets.emplace_back(editorOf(edit.source))->beginUndoAction();
  for (std::size_t i = fix.edits.size(); i-- > 0;) {
    targets[i]->replaceRange(fix.edits[i].offset, fix.edits[i].length, QByteArray::fromStdString(fix.edits[i].text));
    targets[i]->endUndoAction();
  }
}

bool SourcePane::showErrors(const QString& output) {
  // nvcc writes "a.cu(12): error: ...", and the host's compiler "a.cu:12:5: error: ...".
  static const QRegularExpression error(R"(^(.+?)(?:\((\d+)\)|:(\d+)(?::\d+)?): ((?:\w+ )?error.*)$)",
                                        QRegularExpression::MultilineOption);
  for (Editor* editor : editors()) editor->clearErrors();
  bool isFirst = true;
  for (const QRegularExpressionMatch& match : error.globalMatch(output)) {
    Editor* editor = editorNamed(match.captured(1));
    if (editor == nullptr) continue;
    editor->showError((match.captured(2) + match.captured(3)).toInt(), match.captured(4));
    if (std::exchange(isFirst, false)) setCurrentWidget(editor);
  }
  return !isFirst;
}

/// With no source to mark, the step's callers say where it is.
void SourcePane::paintEvent(QPaintEvent* event) {
  if (count() > 0 || !cursor_.hasSteps()) return QTabWidget::paintEvent(event);
  const scene::Recording& recording = *cursor_.recording();
  const trace::Stack& stack = recording.history.stack(cursor_.step());
  scene::Shapes shapes;
  scene::Rect area{16, 12, width() - 32.0, 0};
  const auto add = [&](const std::string& text, scene::Font font, scene::Tone tone) {
    if (!text.empty())
      area.y += 4 + measurer().paragraph(shapes, area, measurer().elide(text, font, area.width), font, tone);
  };
  add("This trace holds no sources. The step's calls:", scene::Font::Body, scene::Tone::Muted);
  add(recording.history.step(cursor_.step()).call.name, scene::Font::Name, scene::Tone::Text);
  add(stack.library, scene::Font::Code, scene::Tone::Text);
  for (const trace::Frame& frame : stack.frames) {
    add(frame.function, scene::Font::Code, scene::Tone::Text);
    add(recording.placeOf(frame.location), scene::Font::Small, scene::Tone::Muted);
  }
  QPainter painter(this);
  painter.fillRect(rect(), currentTheme().card());
  paintShapes(painter, shapes, currentTheme());
}

}  // namespace memlane::ui
