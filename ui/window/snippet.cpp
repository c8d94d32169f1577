#include "ui/window/snippet.h"

#include <QRegularExpression>
#include <QStringList>

namespace memlane::ui {
namespace {

/// Comments and literals become spaces, so that lines and columns keep their places.
QString codeOnly(const QString& source) {
  static const QRegularExpression prose(R"(//[^\n]*|/\*[\s\S]*?\*/|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*')");
  QString code = source;
  for (const QRegularExpressionMatch& match : prose.globalMatch(source)) {
    for (qsizetype i = match.capturedStart(); i < match.capturedEnd(); ++i) {
      if (code[i] != '\n') code[i] = ' ';
    }
  }
  return code;
}

bool belongsAtTop(const QString& code) {
  static const QRegularExpression declaration(
      R"(^\s*(#|(__global__|__device__|__constant__|__managed__|__host__|template|typedef|using|namespace|constexpr)\b|)"
      R"((struct|class|enum|union)\b[^=;(]*\{|const\s+\w+\s+\w+\s*=\s*[\d.]+\w*\s*;|)"
      R"((?!(else|return|do)\b)[\w:<>]+[\s\w:<>*&]*[\s*&]\w+\s*\([^;]*\)\s*\{))");
  return declaration.match(code).hasMatch();
}

}  // namespace

bool definesMain(const QString& source) {
  static const QRegularExpression main(R"(\bmain\s*\()");
  return codeOnly(source).contains(main);
}

QString withMain(const QString& source) {
  const QStringList lines = source.split('\n');
  const QStringList code = codeOnly(source).split('\n');
  QString top;
  QString body;
  for (qsizetype first = 0, end = 0; first < lines.size(); first = end) {
    qsizetype depth = 0;
    QString piece;
    for (bool complete = false; !complete && end < lines.size(); ++end) {
      piece += code[end] + '\n';
      depth += code[end].count('{') + code[end].count('(') - code[end].count('}') - code[end].count(')');
      const QString line = code[end].trimmed();
      complete = piece.trimmed().startsWith('#') ? !line.endsWith('\\')
                                                 : depth <= 0 && (line.endsWith(';') || line.endsWith('}'));
    }
    const bool atTop = belongsAtTop(piece);
    for (const QString& line : lines.mid(first, end - first)) {
      (atTop ? top : body) += (atTop || line.isEmpty() ? "" : "    ") + line + '\n';
    }
  }
  return QString("#include <cstdio>\n#include <cstdlib>\n\n%1\n\nint main() {\n    %2\n}\n")
      .arg(top.trimmed(), body.trimmed());
}

}  // namespace memlane::ui
