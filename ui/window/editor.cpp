#include "ui/window/editor.h"

#include <Qsci/qscilexercpp.h>

#include <QCryptographicHash>
#include <QDir>
#include <QFile>
#include <QMouseEvent>
#include <QSaveFile>
#include <QStandardPaths>

#include "core/trace/output_file.h"
#include "ui/paint/fonts.h"
#include "ui/window/style.h"

namespace memlane::ui {
namespace {

using scene::Tone;

enum Marker : std::uint8_t { StepMarker, WrongMarker, ErrorMarker };
constexpr int kErrorStyle = 200;  // above the lexer's own

class CudaLexer : public QsciLexerCPP {
 public:
  using QsciLexerCPP::QsciLexerCPP;

  [[nodiscard]] const char* keywords(int set) const override {
    if (set != 2) return QsciLexerCPP::keywords(set);
    return "__global__ __device__ __host__ __shared__ __constant__ __managed__ threadIdx blockIdx blockDim gridDim "
           "__syncthreads constexpr nullptr";
  }
};

QString draftPathFor(const QByteArray& identity) {
  return QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/drafts/" +
         QCryptographicHash::hash(identity, QCryptographicHash::Sha256).toHex();
}

}  // namespace

QByteArray readSource(const QString& path) {
  constexpr qint64 kLargest = qint64{16} << 20;
  QFile file(path);
  const auto refusal = [&](const QString& cause) {
    return std::runtime_error(QString("cannot open %1: %2").arg(path, cause).toStdString());
  };
  if (!file.open(QIODevice::ReadOnly)) throw refusal(file.errorString());
  QByteArray text = file.read(kLargest + 1);
  if (text.contains('\0')) throw refusal("it is neither a source file in UTF-8 nor a trace");
  if (text.size() > kLargest) throw refusal("a source may have at most 16 MiB");
  return text;
}

Editor::Editor(QString name, QString path, const QByteArray& saved)
    : name_(std::move(name)),
      path_(std::move(path)),
      saved_(saved),
      draftPath_(draftPathFor(path_.isEmpty() ? name_.toUtf8() + '\0' + saved : path_.toUtf8())) {
  setAccessibleName("Source of " + name_);
  setUtf8(true);
  setFrameShape(QFrame::NoFrame);
  setAcceptDrops(false);
  viewport()->setAcceptDrops(false);
  setLexer(new CudaLexer(this));
  setMarginLineNumbers(0, true);
  setMarginSensitivity(0, true);
  setMarginWidth(1, 6);
  setMarginMarkerMask(1, 0);
  setAutoIndent(true);
  setIndentationsUseTabs(false);
  setTabWidth(4);
  setExtraAscent(2);
  setExtraDescent(2);
  setWrapMode(WrapWhitespace);
  setWrapIndentMode(WrapIndentIndented);
  setEolMode(saved.contains("\r\n") ? EolWindows : EolUnix);
  for (const Marker marker : {StepMarker, WrongMarker, ErrorMarker}) markerDefine(Background, marker);
  SendScintilla(SCI_SETVISIBLEPOLICY, VISIBLE_SLOP | VISIBLE_STRICT, 6);
  takeTheme();

  replaceRange(0, 0, saved);
  SendScintilla(SCI_EMPTYUNDOBUFFER);
  if (QFile draft(draftPath_); draft.open(QIODevice::ReadOnly)) replaceRange(0, saved.size(), draft.readAll());
  draftTimer_.setSingleShot(true);
  draftTimer_.setInterval(500);
  connect(&draftTimer_, &QTimer::timeout, this, &Editor::keepDraft);
  connect(this, &QsciScintilla::textChanged, &draftTimer_, qOverload<>(&QTimer::start));
  connect(this, &QsciScintilla::marginClicked, this,
          [this](int /*margin*/, int line) { Q_EMIT lineClicked(line + 1); });
}

Editor::~Editor() {
  if (draftTimer_.isActive()) keepDraft();
}

QByteArray Editor::contents() const { return bytes(0, length()).left(length()); }

void Editor::replaceRange(std::size_t offset, std::size_t length, const QByteArray& text) {
  SendScintilla(SCI_SETTARGETRANGE, offset, static_cast<long>(offset + length));
  SendScintilla(SCI_REPLACETARGET, static_cast<std::uintptr_t>(text.size()), text.constData());
}

void Editor::saveAs(const QString& path) {
  const QByteArray text = contents();
  trace::writeFile(path.toStdString(), {text.data(), static_cast<std::size_t>(text.size())});
  discardDraft();
  path_ = path;
  saved_ = text;
  draftPath_ = draftPathFor(path.toUtf8());
}

void Editor::keepDraft() {
  if (!hasUnsavedEdits()) return discardDraft();
  QDir().mkpath(QFileInfo(draftPath_).path());
  QSaveFile draft(draftPath_);
  if (!draft.open(QIODevice::WriteOnly)) return;
  draft.setPermissions(QFile::ReadOwner | QFile::WriteOwner);
  draft.write(contents());
  draft.commit();
}

void Editor::discardDraft() {
  draftTimer_.stop();
  QFile::remove(draftPath_);
}

bool Editor::noticeChangeOnDisk() {
  const QByteArray onDisk = readSource(path_);
  if (onDisk == saved_) return true;
  const bool keepsEdits = hasUnsavedEdits() && contents() != onDisk;
  saved_ = onDisk;
  if (keepsEdits) return false;
  const int top = firstVisibleLine();
  replaceRange(0, length(), onDisk);
  setFirstVisibleLine(top);
  return true;
}

void Editor::markStep(int line, bool isWrong) {
  constexpr int kLongestStatement = 6;
  markerDeleteAll(StepMarker);
  markerDeleteAll(WrongMarker);
  if (line <= 0 || line > lines()) return;
  qsizetype open = 0;
  for (int last = line - 1; last < lines(); ++last) {
    markerAdd(last, isWrong ? WrongMarker : StepMarker);
    open += text(last).count('(') - text(last).count(')');
    if (open <= 0 || last - line >= kLongestStatement) break;
  }
  showMark();
}

void Editor::showMark() {
  const int line = markerFindNext(0, (1U << StepMarker) | (1U << WrongMarker));
  if (line >= 0 && !hasFocus()) ensureLineVisible(line);
}

void Editor::resizeEvent(QResizeEvent* event) {
  QsciScintilla::resizeEvent(event);
  showMark();
}

// QScintilla 2.14's own annotation() returns bytes that it never filled.
QString Editor::errorsAt(int line) const {
  const auto index = static_cast<unsigned long>(line - 1);
  std::string text(SendScintilla(SCI_ANNOTATIONGETTEXT, index), '\0');
  SendScintilla(SCI_ANNOTATIONGETTEXT, index, static_cast<void*>(text.data()));
  return qString(text);
}

void Editor::showError(int line, const QString& message) {
  // Scintilla wraps code, but not annotations.
  QStringList rows = errorsAt(line).split('\n', Qt::SkipEmptyParts);
  const double room = viewport()->width() - marginWidth(0) - marginWidth(1) - 12;
  for (const std::string& row : measurer().wrap(message.toStdString(), scene::Font::Code, room)) rows << qString(row);
  annotate(line - 1, rows.join('\n'), kErrorStyle);
  if (markerFindNext(0, 1U << ErrorMarker) < 0) ensureLineVisible(line - 1);
  markerAdd(line - 1, ErrorMarker);
}

void Editor::clearErrors() {
  clearAnnotations();
  markerDeleteAll(ErrorMarker);
}

void Editor::changeEvent(QEvent* event) {
  QsciScintilla::changeEvent(event);
  if (event->type() == QEvent::StyleChange && lexer() != nullptr) takeTheme();
}

void Editor::mouseReleaseEvent(QMouseEvent* event) {
  QsciScintilla::mouseReleaseEvent(event);
  const bool inText = event->position().x() > marginWidth(0) + marginWidth(1);
  if (event->button() == Qt::LeftButton && inText && !hasSelectedText()) Q_EMIT lineClicked(lineAt(event->pos()) + 1);
}

void Editor::takeTheme() {
  const Theme& theme = currentTheme();
  QFont font = fontOf(scene::Font::Code);
  font.setPointSizeF(font.pixelSize() * 72.0 / logicalDpiY());  // Scintilla knows only points
  lexer()->setDefaultFont(font);
  lexer()->setFont(font);
  lexer()->setDefaultPaper(theme.card());
  lexer()->setPaper(theme.card());
  lexer()->setColor(theme.line(Tone::Text));
  constexpr std::array<std::pair<int, Tone>, 8> kStyles{{{QsciLexerCPP::Keyword, Tone::Host},
                                                         {QsciLexerCPP::KeywordSet2, Tone::Device},
                                                         {QsciLexerCPP::Comment, Tone::Muted},
                                                         {QsciLexerCPP::CommentLine, Tone::Muted},
                                                         {QsciLexerCPP::CommentDoc, Tone::Muted},
                                                         {QsciLexerCPP::CommentLineDoc, Tone::Muted},
                                                         {QsciLexerCPP::PreProcessor, Tone::Muted},
                                                         {QsciLexerCPP::DoubleQuotedString, Tone::Pointer}}};
  for (const auto& [style, tone] : kStyles) lexer()->setColor(theme.line(tone), style);
  SendScintilla(SCI_STYLESETFORE, kErrorStyle, theme.line(Tone::Wrong));
  SendScintilla(SCI_STYLESETBACK, kErrorStyle, theme.soft(Tone::Wrong));
  setMarginsFont(font);
  setMarginWidth(0, "0000");
  setMarginsBackgroundColor(theme.card());
  setMarginsForegroundColor(theme.line(Tone::Muted));
  setCaretForegroundColor(theme.line(Tone::Text));
  setSelectionBackgroundColor(theme.soft(Tone::Host));
  resetSelectionForegroundColor();
  setMarkerBackgroundColor(theme.soft(Tone::Moving), StepMarker);
  for (const Marker marker : {WrongMarker, ErrorMarker}) setMarkerBackgroundColor(theme.soft(Tone::Wrong), marker);
}

}  // namespace memlane::ui
