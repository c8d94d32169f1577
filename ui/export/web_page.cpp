#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include "ui/export/film.h"
#include "ui/export/stills.h"
#include "ui/paint/fonts.h"
#include "ui/paint/theme.h"

namespace memlane::ui {
namespace {

constexpr double kFramesASecond = 20;

QByteArray resource(const QString& path) {
  QFile file(path);
  return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

/// Frames are the SVG export's own, cut at the end of each group. Most pieces recur, and are stored once.
class Pieces {
 public:
  QJsonArray indicesOf(const QByteArray& svg) {
    QJsonArray indices;
    for (const QString& piece : QString::fromUtf8(svg.mid(svg.indexOf("<svg"))).split("</g>")) {
      if (!indices_.contains(piece)) {
        indices_.insert(piece, all_.size());
        all_.append(piece);
      }
      indices.append(indices_[piece]);
    }
    return indices;
  }

  [[nodiscard]] const QJsonArray& all() const { return all_; }

 private:
  QHash<QString, qint64> indices_;
  QJsonArray all_;
};

/// The layout was measured with these fonts, so they go along.
QByteArray fontFaces() {
  QByteArray faces;
  for (const QString& name : QDir(":/fonts").entryList()) {
    faces += QString("@font-face { font-family: \"%1\"; font-weight: %2; src: url(data:font/sfnt;base64,%3); }\n")
                 .arg(name.startsWith("Inter") ? "Inter" : "JetBrains Mono", name.contains("SemiBold") ? "600" : "400",
                      resource(":/fonts/" + name).toBase64())
                 .toLatin1();
  }
  return faces;
}

}  // namespace

QByteArray webPageOf(const std::vector<figure::Figure>& figures, const figure::View& view) {
  Pieces pieces;
  QJsonArray slides;
  for (const figure::Figure& figure : figures) {
    QJsonArray frames;
    for (const double time : timesOf(figure, kFramesASecond))
      frames.append(pieces.indicesOf(svgOf(figure.at(time), view)));
    slides.append(QJsonObject{{"frames", frames},
                              {"seconds", figure.seconds()},
                              {"rest", figure.readingSeconds()},
                              {"description", qString(figure.at().description)}});
  }
  const Theme& theme = themeNamed(view.theme);
  const figure::Slide& first = figures.front().slide();
  const std::string title = first.topic.empty() ? first.recording->history.run().program : first.topic;
  const QJsonObject data{{"title", qString(view.layout.title.empty() ? title : view.layout.title)},
                         {"ground", QColor(theme.background).name()},
                         {"ink", theme.line(scene::Tone::Text).name()},
                         {"pieces", pieces.all()},
                         {"slides", slides}};
  // The data goes in last and holds no "<", so nothing in it can be taken for a part of the page.
  return resource(":/export/player.html")
      .replace("/*FONTS*/", fontFaces())
      .replace("/*DATA*/", QJsonDocument(data).toJson(QJsonDocument::Compact).replace('<', "\\u003c"));
}

}  // namespace memlane::ui
