#pragma once

#include <QFileSystemWatcher>
#include <QTabWidget>

#include "ui/window/cursor.h"

namespace memlane::ui {

class Editor;

/// The program's sources in tabs, with the cursor's line marked.
class SourcePane : public QTabWidget {
  Q_OBJECT

 public:
  explicit SourcePane(Cursor& cursor, QWidget* parent = nullptr);

  /// Replaces the tabs with files of `folder`. Throws std::runtime_error, and then changes nothing.
  void showFiles(const QString& folder, const QStringList& names);
  /// Replaces the tabs with text that is in no file. The sources of the cursor's run are added as they come.
  void showText(const QString& name, const QByteArray& text);
  void closeAll();

  [[nodiscard]] std::vector<Editor*> editors() const;
  /// Where the files are; empty if the tabs are in no files.
  [[nodiscard]] const QString& folder() const { return folder_; }

  /// Asks what to do with unsaved edits. False if the user would rather keep them open.
  [[nodiscard]] bool mayDiscard();
  /// With `evenWithoutFile`, asks for a name where a tab has none. False if something was not saved.
  bool save(bool evenWithoutFile);

  /// Only while the text is what the run was built from.
  [[nodiscard]] bool canApply(const rules::Fix& fix) const;
  void apply(const rules::Fix& fix);
  /// Puts each error of a compiler's output beneath its line, in place of any earlier ones. False if none has one.
  bool showErrors(const QString& output);

 Q_SIGNALS:
  void edited();
  void notice(const QString& text);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  void add(Editor* editor);
  void addSourcesOfRun();
  void markStep();
  void reload(const QString& path);
  void retitle();
  [[nodiscard]] Editor* editorNamed(const QString& name) const;
  /// Null if its text has changed since the run.
  [[nodiscard]] Editor* editorOf(trace::SourceId source) const;

  Cursor& cursor_;
  QString folder_;
  QFileSystemWatcher watcher_;
};

}  // namespace memlane::ui
