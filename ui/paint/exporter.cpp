#include "ui/paint/exporter.h"

#include <fmt/format.h>

#include <QBuffer>
#include <QPainter>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>
#include <charconv>
#include <numeric>

#include "core/trace/output_file.h"
#include "ui/paint/fonts.h"
#include "ui/paint/painter.h"

namespace memlane::ui {
namespace {

constexpr std::size_t kMostSteps = 2000;

void paintScene(QPainter& painter, const scene::Scene& scene, const ExportOptions& options) {
  if (!options.transparent)
    painter.fillRect(QRectF(0, 0, scene.size.width, scene.size.height), options.theme->background);
  paintShapes(painter, scene.shapes, *options.theme);
}

QSize sizeOf(const scene::Scene& scene, double scale = 1) {
  return (QSizeF(scene.size.width, scene.size.height) * scale).toSize();
}

QByteArray pngOf(const scene::Scene& scene, const ExportOptions& options) {
  constexpr int kQuickCompression = 85;  // flat colours gain little from more
  QImage image = imageOf(scene, options);
  image.setText("Description", qString(scene.description));
  QBuffer buffer;
  if (!image.save(&buffer, "PNG", kQuickCompression))
    throw std::runtime_error("the picture could not be encoded as PNG");
  return buffer.data();
}

QByteArray pdfOf(const std::shared_ptr<const scene::Recording>& recording, const std::vector<scene::StepIndex>& steps,
                 const ExportOptions& options) {
  constexpr int kPointsInInch = 72;
  QBuffer buffer;
  buffer.open(QIODevice::WriteOnly);
  QPdfWriter writer(&buffer);
  writer.setResolution(kPointsInInch);
  writer.setCreator("memlane");
  writer.setPageMargins({});
  QPainter painter;
  for (const scene::StepIndex step : steps) {
    const scene::Scene scene = scene::figureOf(recording, step, options.figure, measurer());
    writer.setPageSize(QPageSize(sizeOf(scene), {}, QPageSize::ExactMatch));
    if (!(painter.isActive() ? writer.newPage() : painter.begin(&writer)))
      throw std::runtime_error("the PDF could not be written");
    paintScene(painter, scene, options);
  }
  painter.end();
  return buffer.data();
}

void write(const std::filesystem::path& path, const QByteArray& bytes) {
  trace::writeFile(path, {bytes.data(), static_cast<std::size_t>(bytes.size())});
}

}  // namespace

QImage imageOf(const scene::Scene& scene, const ExportOptions& options) {
  QImage image(sizeOf(scene, options.scale),
               options.transparent ? QImage::Format_ARGB32_Premultiplied : QImage::Format_RGB32);
  if (image.isNull()) throw std::runtime_error("there is not enough memory for a picture of this size");
  image.fill(options.transparent ? QColor(Qt::transparent) : QColor(options.theme->background));
  QPainter painter(&image);
  painter.scale(options.scale, options.scale);
  paintShapes(painter, scene.shapes, *options.theme);
  return image;
}

QByteArray svgOf(const scene::Scene& scene, const ExportOptions& options) {
  QBuffer buffer;
  QSvgGenerator generator;
  generator.setOutputDevice(&buffer);
  generator.setResolution(96);
  generator.setSize(sizeOf(scene));
  generator.setViewBox(QRect({}, sizeOf(scene)));
  generator.setTitle("memlane");
  generator.setDescription("DESCRIPTION");
  QPainter painter(&generator);
  paintScene(painter, scene, options);
  painter.end();

  // Text is escaped, so none of these can match inside it. Qt releases differ on escaping a description.
  QString svg = QString::fromUtf8(buffer.data());
  svg.replace("<desc>DESCRIPTION<", "<desc>" + qString(scene.description).simplified().toHtmlEscaped() + "<");
  svg.replace(R"(font-family="Inter")", R"(font-family="Inter, sans-serif" style="font-variant-ligatures:none")");
  svg.replace(R"(font-family="JetBrains Mono")",
              R"(font-family="JetBrains Mono, monospace" style="font-variant-ligatures:none")");
  svg.remove(QRegularExpression(R"(<g [^>]*>\s*</g>\s*|[\x00-\x08\x0b-\x1f])"));
  return svg.toUtf8();
}

std::vector<scene::StepIndex> stepsNamed(const scene::Recording& recording, std::string_view name) {
  const scene::StepIndex count = recording.history.stepCount();
  if (count == 0) throw std::invalid_argument("this run has no steps to draw");
  if (name.empty()) return {recording.openingStep()};
  if (name == "finding") {
    if (recording.diagnosis.findings.empty())
      throw std::invalid_argument("this run has no finding; give --step a number, or leave it out");
    const rules::Finding* chief = recording.chiefFinding();
    return {(chief != nullptr ? *chief : recording.diagnosis.findings.front()).step};
  }
  if (name == "all") {
    if (count > kMostSteps) {
      throw std::invalid_argument(
          fmt::format("this run has {} steps, and --step all draws at most {}", count, kMostSteps));
    }
    std::vector<scene::StepIndex> steps(count);
    std::iota(steps.begin(), steps.end(), 0);
    return steps;
  }
  scene::StepIndex number = 0;
  if (std::from_chars(name.begin(), name.end(), number).ptr != name.end() || number == 0 || number > count) {
    throw std::invalid_argument(fmt::format("there is no step {}; give 1 to {}, finding or all", name, count));
  }
  return {number - 1};
}

void exportSteps(const std::shared_ptr<const scene::Recording>& recording, const std::vector<scene::StepIndex>& steps,
                 const std::filesystem::path& path, const ExportOptions& options) {
  const QString format = qString(path.extension().string()).toLower();
  if (format == ".pdf") return write(path, pdfOf(recording, steps, options));
  if (format != ".png" && format != ".svg") {
    throw std::invalid_argument(
        fmt::format("cannot export {}: its name must end in .png, .svg or .pdf", path.string()));
  }
  const std::size_t digits = std::to_string(recording->history.stepCount()).size();
  for (const scene::StepIndex step : steps) {
    std::filesystem::path file = path;
    if (steps.size() > 1)
      file.replace_filename(
          fmt::format("{}-{:0{}}{}", path.stem().string(), step + 1, digits, path.extension().string()));
    const scene::Scene scene = scene::figureOf(recording, step, options.figure, measurer());
    write(file, format == ".png" ? pngOf(scene, options) : svgOf(scene, options));
  }
}

}  // namespace memlane::ui
