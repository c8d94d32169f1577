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

QByteArray encodePng(QImage image, const QString& description) {
  constexpr int kQuickCompression = 85;  // flat colours gain little from more
  image.setText("Description", description);
  QBuffer buffer;
  if (!image.save(&buffer, "PNG", kQuickCompression))
    throw std::runtime_error("the picture could not be encoded as PNG");
  return buffer.data();
}

void measureInPoints(QPdfWriter& writer) {
  constexpr int kPointsInInch = 72;
  writer.setResolution(kPointsInInch);
  writer.setCreator("memlane");
  writer.setPageMargins({});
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

QImage imageOf(const Drawing& drawing) {
  constexpr int kScale = 2;
  QImage image(drawing.size * kScale, QImage::Format_RGB32);
  image.setDevicePixelRatio(kScale);
  drawing.paint(image);
  return image;
}

QByteArray pngOf(const scene::Scene& scene, const View& view) {
  return encodePng(imageOf(scene, view), qString(scene.description));
}

QByteArray pngOf(const Drawing& drawing) { return encodePng(imageOf(drawing), drawing.description); }

QByteArray svgOf(const scene::Scene& scene, const View& view) {
  const QSize canvas = canvasOf(scene, view);
  return svgOf({canvas, qString(scene.description), [&](QPaintDevice& device) {
                  QPainter painter(&device);
                  paintScene(painter, scene, canvas, view);
                }});
}

QByteArray svgOf(const Drawing& drawing) {
  static const QRegularExpression kNeedless(R"(<g [^>]*>\s*</g>\s*|[\x00-\x08\x0b-\x1f\x{fffe}\x{ffff}])");
  QBuffer buffer;
  QSvgGenerator generator;
  generator.setOutputDevice(&buffer);
  generator.setResolution(96);
  generator.setSize(drawing.size);
  generator.setViewBox(QRect({}, drawing.size));
  generator.setTitle("memlane");
  generator.setDescription("DESCRIPTION");
  drawing.paint(generator);

  // Text is escaped, so none of these can match inside it. Qt releases differ on escaping a description.
  QString svg = QString::fromUtf8(buffer.data());
  svg.replace("<svg ", R"(<svg role="img" style="font-variant-ligatures:none" )");
  svg.replace("<desc>DESCRIPTION<", "<desc>" + drawing.description.simplified().toHtmlEscaped() + "<");
  svg.replace(R"(font-family="Inter")", R"(font-family="Inter, Helvetica, Arial, sans-serif")");
  svg.replace(R"(font-family="JetBrains Mono")", R"(font-family="JetBrains Mono, monospace")");
  svg.remove(kNeedless);
  return svg.toUtf8();
}

QByteArray pdfOf(const std::vector<figure::Figure>& figures, const View& view) {
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  QPdfWriter writer(&buffer);
  measureInPoints(writer);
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

QByteArray pdfOf(const Drawing& drawing) {
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  QPdfWriter writer(&buffer);
  measureInPoints(writer);
  writer.setPageSize(QPageSize(drawing.size, {}, QPageSize::ExactMatch));
  drawing.paint(writer);
  return buffer.data();
}

}  // namespace memlane::ui
