#include "ui/paint/painter.h"

#include <QGlyphRun>
#include <QPaintEngine>
#include <QPainter>
#include <QPainterPath>
#include <QRawFont>
#include <cmath>
#include <map>

#include "ui/paint/fonts.h"

namespace memlane::ui {
namespace {

using namespace scene;

constexpr double kPatternPeriod = 7;
constexpr double kCornerRadius = 9;

QRectF qRect(Rect rect) { return {rect.x, rect.y, rect.width, rect.height}; }
QPointF qPoint(Point point) { return {point.x, point.y}; }

double widthOf(Stroke stroke) {
  constexpr std::array kWidths{0.0, 1.0, 1.5, 2.5, 1.5, 1.4};
  return kWidths.at(static_cast<std::size_t>(stroke));
}

QPen penOf(const QColor& colour, Stroke stroke) {
  QPen pen(colour, widthOf(stroke), stroke == Stroke::None ? Qt::NoPen : Qt::SolidLine, Qt::FlatCap, Qt::MiterJoin);
  if (stroke == Stroke::Dashed) pen.setDashPattern({3, 2});
  if (stroke == Stroke::Dotted) pen.setDashPattern({1.2, 2.2});
  return pen;
}

/// The strokes of a pattern within `rect`, lined up with those of any other rectangle.
QPainterPath strokesOf(Pattern pattern, const QRectF& rect, double period) {
  QPainterPath path;
  const auto firstFrom = [&](double edge) { return std::ceil(edge / period) * period; };
  if (pattern == Pattern::Padding) {
    const double first = firstFrom(rect.left() + rect.top());
    for (int i = 0; first + (i * period) <= rect.right() + rect.bottom(); ++i) {
      const double sum = first + (i * period);
      const double left = std::max(rect.left(), sum - rect.bottom());
      const double right = std::min(rect.right(), sum - rect.top());
      path.moveTo(left, sum - left);
      path.lineTo(right, sum - right);
    }
    return path;
  }
  const bool dots = pattern == Pattern::NeverWritten;
  const QPointF first(firstFrom(rect.left()) + (period / 2), firstFrom(rect.top()) + (period / 2));
  for (int row = 0; first.y() + (row * period) < rect.bottom(); ++row) {
    const double y = first.y() + (row * period);
    for (int column = 0; dots && first.x() + (column * period) < rect.right(); ++column) {
      path.moveTo(first.x() + (column * period) - (period / 12), y);
      path.lineTo(first.x() + (column * period) + (period / 12), y);
    }
    if (dots) continue;
    path.moveTo(rect.left(), y);
    path.lineTo(rect.right(), y);
  }
  return path;
}

class ShapePainter {
 public:
  ShapePainter(QPainter& painter, const Theme& theme)
      : painter_(painter), theme_(theme), isRaster_(painter.paintEngine()->type() == QPaintEngine::Raster) {}

  void operator()(const Panel& panel) {
    const QRectF rect = qRect(panel.rect);
    const QColor fill = panel.fill == Fill::Strong ? theme_.line(panel.tone) : theme_.soft(panel.tone);
    painter_.setOpacity(panel.opacity);
    // Square corners are sharper, and quicker, on whole pixels.
    painter_.setRenderHint(QPainter::Antialiasing, panel.radius > 0);
    const auto outline = [&](const QPen& pen, const QBrush& brush) {
      painter_.setPen(pen);
      painter_.setBrush(brush);
      if (panel.radius > 0) {
        painter_.drawRoundedRect(rect.translated(0.5, 0.5), panel.radius, panel.radius);
      } else {
        painter_.drawRect(rect);
      }
    };
    QPen pen = penOf(theme_.line(panel.tone), panel.stroke);
    if (isRaster_ && panel.radius == 0) {
      pen.setCosmetic(true);
      pen.setWidth(std::max(qRound(pen.widthF() * painter_.deviceTransform().m11()), 1));
    }
    if (panel.pattern == Pattern::None) return outline(pen, panel.fill == Fill::None ? QBrush() : QBrush(fill));
    if (panel.fill != Fill::None) outline(Qt::NoPen, fill);
    paintPattern(panel.pattern, rect);
    outline(pen, Qt::NoBrush);
  }

  void operator()(const Label& label) {
    constexpr double kBaseline = 0.865;  // of the font's size: centres capitals and digits in both families
    const QPointF start(label.rect.x, label.rect.y + (label.rect.height * kBaseline));
    painter_.setOpacity(label.opacity);
    painter_.setPen(label.tone == Tone::Card ? theme_.card() : theme_.line(label.tone));
    if (isRaster_ && isFixedWidth(label.text, label.font)) return paintGlyphs(label, start);
    painter_.setFont(fontOf(label.font));
    painter_.drawText(start, qString(label.text));
  }

  void operator()(const Line& line) {
    const QColor colour = line.tone == Tone::Card ? theme_.card() : theme_.line(line.tone);
    std::vector<QPointF> points;
    points.reserve(line.points.size());
    for (const Point point : line.points) points.push_back(qPoint(point));
    painter_.setOpacity(line.opacity);
    painter_.setRenderHint(QPainter::Antialiasing);
    paintTip(line.start, points.front(), points[1], colour, line.stroke);
    paintTip(line.end, points.back(), points[points.size() - 2], colour, line.stroke);

    QPainterPath path(points.front());
    for (std::size_t i = 1; i + 1 < points.size(); ++i) {
      const QLineF in(points[i], points[i - 1]);
      const QLineF out(points[i], points[i + 1]);
      const double radius = std::min({kCornerRadius, in.length() / 2, out.length() / 2});
      if (radius == 0) continue;
      path.lineTo(in.pointAt(radius / in.length()));
      path.quadTo(points[i], out.pointAt(radius / out.length()));
    }
    path.lineTo(points.back());
    painter_.strokePath(path, penOf(colour, line.stroke));
  }

  void operator()(const HeatMap& map) {
    const bool isImage = map.levels.size() > static_cast<std::size_t>(map.columns) * map.rows;
    painter_.setOpacity(1);
    painter_.setRenderHint(QPainter::Antialiasing, false);
    painter_.drawImage(qRect(map.rect), isImage
                                            ? QImage(map.levels.data(), map.columns, map.rows, QImage::Format_RGBA8888)
                                                  .convertToFormat(QImage::Format_ARGB32_Premultiplied)
                                            : shaded(map));
  }

 private:
  [[nodiscard]] QImage shaded(const HeatMap& map) const {
    const QColor low = theme_.soft(map.tone);
    const QColor high = theme_.line(map.tone);
    std::array<QRgb, 256> colours{};
    for (int level = 1; level < 256; ++level) {
      const auto mix = [&](int from, int to) { return from + ((to - from) * (level - 1) / 254); };
      colours.at(level) =
          qRgb(mix(low.red(), high.red()), mix(low.green(), high.green()), mix(low.blue(), high.blue()));
    }
    QImage image(map.columns, map.rows, QImage::Format_ARGB32_Premultiplied);
    std::ranges::transform(map.levels, reinterpret_cast<QRgb*>(image.bits()),
                           [&](std::uint8_t level) { return colours[level]; });
    return image;
  }

  [[nodiscard]] QPen patternPen(Pattern pattern, double scale) const {
    if (pattern == Pattern::NeverWritten) return {theme_.line(Tone::Muted), 1.2 * scale, Qt::SolidLine, Qt::FlatCap};
    return {pattern == Pattern::NotRecorded ? theme_.border() : theme_.line(Tone::Faint), scale, Qt::SolidLine,
            Qt::FlatCap};
  }

  /// Pixels get the pattern as a tile, which costs no more than a plain fill.
  void paintPattern(Pattern pattern, const QRectF& rect) {
    if (!isRaster_) return painter_.strokePath(strokesOf(pattern, rect, kPatternPeriod), patternPen(pattern, 1));
    const double scale = painter_.deviceTransform().m11();
    QBrush& brush = tiles_[pattern];
    if (brush.style() == Qt::NoBrush) {
      const int period = std::max(static_cast<int>(std::lround(kPatternPeriod * scale)), 2);
      QImage tile(period * 16, period, QImage::Format_ARGB32_Premultiplied);
      tile.fill(Qt::transparent);
      QPainter onTile(&tile);
      onTile.setRenderHint(QPainter::Antialiasing);
      onTile.strokePath(strokesOf(pattern, tile.rect().adjusted(-period, -period, period, period), period),
                        patternPen(pattern, scale));
      onTile.end();
      brush = QBrush(tile);
      brush.setTransform(painter_.deviceTransform().inverted());
    }
    painter_.fillRect(rect, brush);
  }

  void paintGlyphs(const Label& label, QPointF start) {
    QRawFont& font = rawFonts_[label.font];
    if (!font.isValid()) font = QRawFont::fromFont(fontOf(label.font));
    const QList<quint32> glyphs = font.glyphIndexesForString(qString(label.text));
    QList<QPointF> positions(glyphs.size());
    for (qsizetype i = 0; i < glyphs.size(); ++i) positions[i].setX(label.rect.width * i / glyphs.size());
    QGlyphRun run;
    run.setRawFont(font);
    run.setRawData(glyphs.data(), positions.data(), static_cast<int>(glyphs.size()));
    painter_.drawGlyphRun(start, run);
  }

  /// Moves `point` back to where the line should stop.
  void paintTip(Tip tip, QPointF& point, QPointF from, const QColor& colour, Stroke stroke) {
    if (tip == Tip::None) return;
    const double length = QLineF(from, point).length();
    const QPointF along = length > 0 ? (point - from) / length : QPointF(1, 0);
    const QPointF across(-along.y(), along.x());
    const double size = stroke == Stroke::Thick ? 5.5 : 4;
    const bool solid = tip == Tip::Arrow || tip == Tip::Dot;
    painter_.setPen(solid ? QPen(Qt::NoPen) : penOf(colour, stroke == Stroke::Thin ? stroke : Stroke::Medium));
    painter_.setBrush(solid ? QBrush(colour) : QBrush());
    switch (tip) {
      case Tip::Arrow:
        painter_.drawPolygon(
            QPolygonF({point, point + ((across - (2 * along)) * size), point - ((across + (2 * along)) * size)}));
        point -= along * std::min(1.5 * size, length);
        break;
      case Tip::Dot: painter_.drawEllipse(point, 3.4, 3.4); break;
      case Tip::Ring:
        painter_.drawEllipse(point, size, size);
        point -= along * size;
        break;
      case Tip::Cross:
        painter_.setPen(QPen(colour, 2));
        painter_.drawLine(point - ((along + across) * size), point + ((along + across) * size));
        painter_.drawLine(point - ((along - across) * size), point + ((along - across) * size));
        point -= along * (size + 1);
        break;
      default: painter_.drawLine(point - (across * (size + 1)), point + (across * (size + 1))); break;
    }
  }

  QPainter& painter_;
  const Theme& theme_;
  bool isRaster_;
  std::map<Pattern, QBrush> tiles_;
  std::map<Font, QRawFont> rawFonts_;
};

}  // namespace

void paintShapes(QPainter& painter, const Shapes& shapes, const Theme& theme) {
  painter.save();
  ShapePainter shapePainter(painter, theme);
  for (const Shape& shape : shapes) std::visit(shapePainter, shape);
  painter.restore();
}

}  // namespace memlane::ui
