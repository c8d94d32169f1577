#include "ui/export/stills.h"

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>

#include "ui/paint/fonts.h"
#include "ui/paint/painter.h"

namespace memlane::ui {
namespace {

using figure::View;

QSize canvasOf(const scene::Scene& scene, const View& view, double scale = 1) {
  if (view.pixels) return QSizeF(view.pixels->width, view.pixels->height).toSize();
  return (QSizeF(scene.size.width, scene.size.height) * scale).toSize();
}

void paintScene(QPainter& painter, const scene::Scene& scene, QSize canvas, const View& view) {
  const Theme& theme = themeNamed(view.theme);
  painter.resetTransform();
  if (!view.transparent) painter.fillRect(QRect({}, canvas), theme.background);
  painter.setTransform(fitting(scene.size, canvas));
  paintShapes(painter, scene.shapes, theme);
}

}  // namespace

QTransform fitting(scene::Size scene, QSizeF room) {
  const double scale = std::min(room.width() / scene.width, room.height() / scene.height);
  return QTransform::fromTranslate(std::floor((room.width() - (scene.width * scale)) / 2 + 0.01),
                                   std::floor((room.height() - (scene.height * scale)) / 2 + 0.01))
      .scale(scale, scale);
}

QImage imageOf(const scene::Scene& scene, const View& view) {
  QImage image(canvasOf(scene, view, view.scale),
               view.transparent ? QImage::Format_ARGB32_Premultiplied : QImage::Format_RGB32);
  if (image.isNull()) throw std::runtime_error("there is not enough memory for a picture of this size");
  if (view.transparent) image.fill(Qt::transparent);
  QPainter painter(&image);
  paintScene(painter, scene, image.size(), view);
  return image;
}

QByteArray pngOf(const scene::Scene& scene, const View& view) {
  constexpr int kQuickCompression = 85;  // flat colours gain little from more
  QImage image = imageOf(scene, view);
  image.setText("Description", qString(scene.description));
  QBuffer buffer;
  if (!image.save(&buffer, "PNG", kQuickCompression))
    throw std::runtime_error("the picture could not be encoded as PNG");
  return buffer.data();
}

QByteArray svgOf(const scene::Scene& scene, const View& view) {
  static const QRegularExpression kNeedless(R"(<g [^>]*>\s*</g>\s*|[\x00-\x08\x0b-\x1f\x{fffe}\x{ffff}])");
  const QSize canvas = canvasOf(scene, view);
  QBuffer buffer;
  QSvgGenerator generator;
  generator.setOutputDevice(&buffer);
  generator.setResolution(96);
  generator.setSize(canvas);
  generator.setViewBox(QRect({}, canvas));
  generator.setTitle("memlane");
  generator.setDescription("DESCRIPTION");
  QPainter painter(&generator);
  paintScene(painter, scene, canvas, view);
  painter.end();

  // Text is escaped, so none of these can match inside it. Qt releases differ on escaping a description.
  QString svg = QString::fromUtf8(buffer.data());
  svg.replace("<svg ", R"(<svg role="img" style="font-variant-ligatures:none" )");
  svg.replace("<desc>DESCRIPTION<", "<desc>" + qString(scene.description).simplified().toHtmlEscaped() + "<");
  svg.replace(R"(font-family="Inter")", R"(font-family="Inter, Helvetica, Arial, sans-serif")");
  svg.replace(R"(font-family="JetBrains Mono")", R"(font-family="JetBrains Mono, monospace")");
  svg.remove(kNeedless);
  return svg.toUtf8();
}

QByteArray pdfOf(const std::vector<figure::Figure>& figures, const View& view) {
  constexpr int kPointsInInch = 72;
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  QPdfWriter writer(&buffer);
  writer.setResolution(kPointsInInch);
  writer.setCreator("memlane");
  writer.setPageMargins({});
  QPainter painter;
  for (const figure::Figure& figure : figures) {
    const scene::Scene scene = figure.at(view.time);
    writer.setPageSize(QPageSize(canvasOf(scene, view), {}, QPageSize::ExactMatch));
    if (!(painter.isActive() ? writer.newPage() : painter.begin(&writer)))
      throw std::runtime_error("the PDF could not be written");
    paintScene(painter, scene, canvasOf(scene, view), view);
  }
  painter.end();
  return buffer.data();
}

}  // namespace memlane::ui
