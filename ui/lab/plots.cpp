#include "ui/lab/plots.h"

#include <qcustomplot.h>

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QMessageBox>
#include <QMimeData>
#include <QToolButton>

#include "ui/export/exporter.h"
#include "ui/paint/fonts.h"
#include "ui/window/memory_plot.h"
#include "ui/window/style.h"

namespace memlane::ui {
namespace {

using scene::Tone;

constexpr std::int64_t kSparsityGrid = 160;
constexpr std::size_t kMostValues = 4096;

QColor colourOf(Tone tone) { return currentTheme().line(tone); }

QCPGraph& addPoints(QCustomPlot& plot, const QList<QPointF>& points) {
  QList<QCPGraphData> data;
  for (const QPointF& point : points) data.emplace_back(point.x(), point.y());
  QCPGraph& graph = *plot.addGraph();
  graph.data()->set(data);
  return graph;
}

QCPGraph& addScatter(QCustomPlot& plot, const QList<QPointF>& points, QCPScatterStyle::ScatterShape shape, Tone tone,
                     double size) {
  QCPGraph& graph = addPoints(plot, points);
  graph.setLineStyle(QCPGraph::lsNone);
  graph.setAdaptiveSampling(false);
  graph.setScatterStyle({shape, colourOf(tone), colourOf(tone), size});
  return graph;
}

void addText(QCustomPlot& plot, QPointF at, const QString& text, Tone tone) {
  auto& item = *new QCPItemText(&plot);
  item.position->setCoords(at);
  item.setPositionAlignment(Qt::AlignLeft | Qt::AlignVCenter);
  item.setPadding({8, 0, 8, 0});
  item.setClipToAxisRect(false);
  item.setTextAlignment(Qt::AlignLeft);
  item.setText(text);
  item.setFont(fontOf(scene::Font::Small));
  item.setColor(colourOf(tone));
}

void tickWholeNumbers(QCPAxis& axis, double step = 1) {
  const auto ticker = QSharedPointer<QCPAxisTickerFixed>::create();
  ticker->setTickStep(step);
  ticker->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
  axis.setTicker(ticker);
}

void tickTexts(QCPAxis& axis, const QMap<double, QString>& texts) {
  const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
  ticker->setTicks(texts);
  axis.setTicker(ticker);
}

}  // namespace

std::vector<lab::UploadRate> requireRatesIn(const replay::History& history) {
  std::vector<lab::UploadRate> rates = lab::uploadRatesIn(history.remarks());
  if (rates.empty())
    throw std::runtime_error("this trace has no rates; record one on a GPU with memlane lab --rates -o FILE");
  return rates;
}

Sparsity Sparsity::of(const matrix::Matrix& matrix) {
  Sparsity sparsity{matrix.rows, matrix.columns};
  std::vector<bool> taken(2 * kSparsityGrid * kSparsityGrid);
  for (int row = 0; row < matrix.rows; ++row) {
    for (int entry = matrix.rowOffsets[row]; entry < matrix.rowOffsets[row + 1]; ++entry) {
      if (matrix::valueAt(matrix.values, entry, matrix.isComplex) == 0.0) continue;
      ++sparsity.nonzeros;
      const int column = matrix.columnIndices[entry];
      const auto cell = (row * kSparsityGrid / matrix.rows * kSparsityGrid) + (column * kSparsityGrid / matrix.columns);
      auto isTaken = taken[(2 * cell) + (row == column ? 1 : 0)];
      if (!isTaken) (row == column ? sparsity.diagonal : sparsity.offDiagonal).emplace_back(column, row);
      isTaken = true;
    }
  }
  return sparsity;
}

PlotCard::PlotCard() : title_(plainLabel()), plot_(new QCustomPlot) {
  setProperty("role", "card");
  setFixedHeight(180);
  title_->setFont(fontOf(scene::Font::Heading));
  title_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(14, 4, 8, 4);
  column->setSpacing(0);
  auto* top = new QHBoxLayout;
  top->addWidget(title_, 1);
  QToolButton* more = buttonFor(ui::addAction(*this, "Save or copy the plot", {}, [] {}), "flat");
  more->defaultAction()->setIcon(iconOf("three-dots-vertical"));
  more->setMenu(new QMenu(more));
  more->menu()->addActions({ui::addAction(*this, "Save the plot…", {}, [this] { chooseFile(); }),
                            ui::addAction(*this, "Copy the plot", {}, [this] { copy(); })});
  more->setPopupMode(QToolButton::InstantPopup);
  top->addWidget(more);
  column->addLayout(top);
  column->addWidget(plot_, 1);
  present({}, [](QCustomPlot&) {});
}

void PlotCard::present(const QString& title, std::function<void(QCustomPlot&)> draw) {
  title_->setText(title);
  setAccessibleName(title);
  draw_ = std::move(draw);
  redraw();
}

void PlotCard::changeEvent(QEvent* event) {
  if (event->type() == QEvent::StyleChange && draw_) redraw();
}

void PlotCard::redraw() {
  plot_->clearPlottables();
  plot_->clearItems();
  plot_->legend->setVisible(false);
  for (QCPAxis* axis : {plot_->xAxis, plot_->yAxis}) {
    axis->setTicker(QSharedPointer<QCPAxisTicker>::create());
    axis->setRangeReversed(false);
    axis->setLabel({});
  }
  stylePlot(*plot_);
  draw_(*plot_);
  plot_->replot(QCustomPlot::rpQueuedReplot);
}

Drawing PlotCard::drawing() {
  static constexpr QRect kPage{0, 0, 640, 340};
  static constexpr QRect kTitle{16, 8, kPage.width() - 32, 28};
  return {kPage.size(), title_->text(), [this](QPaintDevice& device) {
            QCPPainter painter(&device);
            painter.setMode(QCPPainter::pmVectorized);
            painter.fillRect(kPage, currentTheme().card());
            painter.setFont(fontOf(scene::Font::Heading));
            painter.setPen(colourOf(Tone::Text));
            painter.drawText(kTitle, Qt::AlignVCenter,
                             painter.fontMetrics().elidedText(title_->text(), Qt::ElideRight, kTitle.width()));
            painter.translate(0, kTitle.bottom());
            plot_->toPainter(&painter, kPage.width(), kPage.height() - kTitle.bottom());
            plot_->replot(QCustomPlot::rpQueuedReplot);  // lays it out for the card again
          }};
}

void PlotCard::saveTo(const QString& path) { exportDrawing(drawing(), path.toStdString()); }

void PlotCard::chooseFile() {
  QFileDialog dialog(this, "Save the plot", "plot", "PNG (*.png);;SVG (*.svg);;PDF (*.pdf)");
  dialog.setAcceptMode(QFileDialog::AcceptSave);
  dialog.setDefaultSuffix("png");
  connect(&dialog, &QFileDialog::filterSelected, this,
          [&dialog](const QString& filter) { dialog.setDefaultSuffix(filter.section(' ', 0, 0).toLower()); });
  try {
    if (dialog.exec() == QDialog::Accepted) saveTo(dialog.selectedFiles().value(0));
  } catch (const std::exception& error) {
    QMessageBox::warning(this, "Save", Qt::convertFromPlainText(QString::fromUtf8(error.what())));
  }
}

void PlotCard::copy() {
  auto* formats = new QMimeData;
  formats->setImageData(imageOf(drawing()));
  formats->setData("image/svg+xml", svgOf(drawing()));
  formats->setData("application/pdf", pdfOf(drawing()));
  QApplication::clipboard()->setMimeData(formats);
}

void PlotCard::showPadding(std::uint64_t chosen, std::uint64_t elementSize, std::uint64_t alignment) {
  const auto pointAt = [=](std::uint64_t columns) {
    const std::uint64_t pitch = ((columns * elementSize) + alignment - 1) / alignment * alignment;
    return QPointF(static_cast<double>(columns),
                   100 - (100.0 * static_cast<double>(columns * elementSize) / static_cast<double>(pitch)));
  };
  const std::uint64_t span = std::max<std::uint64_t>(4 * alignment / elementSize, 4);
  const std::uint64_t first = chosen > span ? chosen - (span / 2) : 1;
  const QPointF marked = pointAt(chosen);
  const QString title = QString("Padding as the row grows: %1 % for a row of %2").arg(qRound(marked.y())).arg(chosen);
  present(title, [=](QCustomPlot& plot) {
    QList<QPointF> curve;
    for (std::uint64_t columns = first; columns < first + span; ++columns) curve << pointAt(columns);
    addPoints(plot, curve).setPen(QPen(colourOf(Tone::Device), 2));
    addScatter(plot, {marked}, QCPScatterStyle::ssCircle, Tone::Moving, 8);
    plot.xAxis->setRange(curve.front().x() - 1, curve.back().x() + 1);
    plot.xAxis->setLabel(QString("columns, where pitches are multiples of %1 B").arg(alignment));
    tickWholeNumbers(*plot.xAxis, std::ceil(static_cast<double>(alignment) / static_cast<double>(elementSize) / 2));
    plot.yAxis->setRange(-4, 106);
    tickTexts(*plot.yAxis, {{0, "0 %"}, {50, "50 %"}, {100, "100 %"}});
  });
}

void PlotCard::showRates(const std::vector<lab::UploadRate>& rates, const QString& gpu, const std::string& chosen) {
  const QString title = "Upload of 4096 × 4000 floats (GB/s)" + (rates.empty() ? "" : ", " + gpu);
  present(title, [=](QCustomPlot& plot) {
    QMap<double, QString> ways;
    double fastest = 1;
    for (const auto& [way, rate] : rates) {
      const auto place = static_cast<double>(ways.size());
      ways[place] = qString(way);
      fastest = std::max(fastest, rate);
      auto* bar = new QCPBars(plot.yAxis, plot.xAxis);
      bar->addData(place, rate);
      bar->setPen(Qt::NoPen);
      bar->setBrush(colourOf(way == chosen ? Tone::Moving : Tone::Host));
      addText(plot, {rate, place}, QString::number(rate, 'f', 1) + (way == chosen ? ", as chosen" : ""), Tone::Text);
    }
    tickTexts(*plot.yAxis, ways);
    tickTexts(*plot.xAxis, {});
    plot.yAxis->grid()->setPen(Qt::NoPen);
    for (QCPAxis* axis : {plot.xAxis, plot.yAxis}) axis->setBasePen(Qt::NoPen);
    plot.xAxis->setRange(0, fastest * 1.35);
    plot.yAxis->setRange(-0.5, static_cast<double>(std::max<qsizetype>(ways.size(), 1)) - 0.5);
    plot.yAxis->setRangeReversed(true);
    if (rates.empty()) {
      addText(plot, {0, 0},
              "Rates come only from a real GPU. Under “Upload rates”,\nmeasure them, or take them from a trace.",
              Tone::Muted);
    }
  });
}

void PlotCard::showSparsity(const Sparsity& sparsity) {
  present(QString("%1 nonzeros in %2 × %3, with the diagonal marked")
              .arg(sparsity.nonzeros)
              .arg(sparsity.rows)
              .arg(sparsity.columns),
          [=](QCustomPlot& plot) {
            const double size = std::clamp(80.0 / std::max(sparsity.rows, 1), 1.0, 9.0);
            addScatter(plot, sparsity.offDiagonal, QCPScatterStyle::ssSquare, Tone::Host, size);
            addScatter(plot, sparsity.diagonal, QCPScatterStyle::ssDiamond, Tone::Moving, size + 3);
            plot.xAxis->setRange(-0.5, sparsity.columns - 0.5);
            plot.yAxis->setRange(-0.5, sparsity.rows - 0.5);
            plot.yAxis->setRangeReversed(true);
            for (QCPAxis* axis : {plot.xAxis, plot.yAxis}) tickWholeNumbers(*axis);
          });
}

void PlotCard::showValues(const QString& title, std::span<const double> values, bool isComplex) {
  const std::size_t count = values.size() / (isComplex ? 2 : 1);
  const std::size_t stride = 1 + (count / kMostValues);
  QList<QPointF> real;
  QList<QPointF> imaginary;
  for (std::size_t index = 0; index < count; index += stride) {
    const matrix::Value value = matrix::valueAt(values, index, isComplex);
    if (std::isfinite(value.real())) real.emplace_back(index, value.real());
    if (isComplex && std::isfinite(value.imag())) imaginary.emplace_back(index, value.imag());
  }
  present(stride == 1 ? title : QString("%1 (one in %2)").arg(title).arg(stride), [=](QCustomPlot& plot) {
    const double size = count > 100 ? 2 : 6;
    addScatter(plot, real, QCPScatterStyle::ssCircle, Tone::Device, size).setName("real");
    addScatter(plot, imaginary, QCPScatterStyle::ssCross, Tone::Pointer, size).setName("imaginary");
    plot.legend->setVisible(isComplex);
    plot.yAxis->rescale();
    plot.yAxis->scaleRange(1.2);
    const double span = static_cast<double>(count) * (isComplex ? 1.45 : 1);  // so that the legend hides no point
    plot.xAxis->setRange(-0.5, span - 0.5);
    tickWholeNumbers(*plot.xAxis);
  });
}

}  // namespace memlane::ui
