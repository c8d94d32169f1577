#pragma once

#include <Qsci/qsciscintilla.h>

#include <QTimer>

namespace memlane::ui {

/// One source file. Edits that are not saved are kept as a draft, and come back when it is next opened.
class Editor : public QsciScintilla {
  Q_OBJECT

 public:
  ~Editor() override;
  /// `name` is the path that the compiler is given. `path` is empty for text that came from a trace, or is new.
  Editor(QString name, QString path, const QByteArray& saved);

  [[nodiscard]] const QString& name() const { return name_; }
  [[nodiscard]] const QString& path() const { return path_; }
  void rename(QString name) { name_ = std::move(name); }
  /// Byte for byte, whatever the file's encoding.
  [[nodiscard]] QByteArray contents() const;
  [[nodiscard]] bool hasUnsavedEdits() const { return contents() != saved_; }

  /// Can be undone.
  void replaceRange(std::size_t offset, std::size_t length, const QByteArray& text);
  /// Throws std::system_error.
  void saveAs(const QString& path);
  void discardDraft();
  /// Takes the file's new text. Unsaved edits stay, and the result is then false.
  bool noticeChangeOnDisk();

  /// Lines count from 1; 0 takes the mark away. The mark covers the whole statement.
  void markStep(int line, bool isWrong);
  void showError(int line, const QString& message);
  [[nodiscard]] QString errorsAt(int line) const;
  void clearErrors();

 Q_SIGNALS:
  void lineClicked(int line);

 protected:
  void resizeEvent(QResizeEvent* event) override;
  void changeEvent(QEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

 private:
  void showMark();
  void takeTheme();
  void keepDraft();

  QString name_;
  QString path_;
  QByteArray saved_;
  QString draftPath_;
  QTimer draftTimer_;
};

/// Throws std::runtime_error with the path and the cause.
QByteArray readSource(const QString& path);

}  // namespace memlane::ui
