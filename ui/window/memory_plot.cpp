#include "ui/window/memory_plot.h"

#include <qcustomplot.h>

#include "core/scene/wording.h"
#include "ui/paint/fonts.h"
#include "ui/window/style.h"

namespace memlane::ui {
namespace {

using scene::Tone;

class ByteTicker : public QCPAxisTicker {
 protected:
  double getTickStep(const QCPRange& range) override {
    return std::exp2(std::max(std::ceil(std::log2(range.size() / 4)), 0.0));
  }
  QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override {
    return qString(scene::sizeText(static_cast<std::uint64_t>(std::max(tick, 0.0))));
  }
};

}  // namespace

void stylePlot(QCustomPlot& plot) {
  const Theme& theme = currentTheme();
  plot.setBackground(theme.card());
  for (QCPAxis* axis : {plot.xAxis, plot.yAxis}) {
    axis->setBasePen(theme.border());
    axis->setTickPen(Qt::NoPen);
    axis->setSubTicks(false);
    axis->setTickLabelColor(theme.line(Tone::Muted));
    axis->setTickLabelFont(fontOf(scene::Font::Small));
    axis->setLabelColor(theme.line(Tone::Muted));
    axis->setLabelFont(fontOf(scene::Font::Small));
    axis->grid()->setPen(axis == plot.yAxis ? QPen(theme.border()) : QPen(Qt::NoPen));
    axis->grid()->setZeroLinePen(Qt::NoPen);
  }
  plot.legend->setBrush(theme.card());
  plot.legend->setBorderPen(Qt::NoPen);
  plot.legend->setTextColor(theme.line(Tone::Muted));
  plot.legend->setFont(fontOf(scene::Font::Small));
}

MemoryPlot::MemoryPlot(Cursor& cursor, QWidget* parent)
    : QWidget(parent), cursor_(cursor), plot_(new QCustomPlot), marker_(new QCPItemStraightLine(plot_)) {
  setAccessibleName("Memory in use");
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(6, 4, 6, 0);
  layout->addWidget(plot_);
  plot_->setMinimumHeight(110);
  for (const char* name : {"host", "device"}) {
    QCPGraph* graph = plot_->addGraph();
    graph->setName(name);
    graph->setLineStyle(QCPGraph::lsStepLeft);
  }
  const auto steps = QSharedPointer<QCPAxisTickerFixed>::create();
  steps->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
  plot_->xAxis->setTicker(steps);
  plot_->yAxis->setTicker(QSharedPointer<ByteTicker>::create());
  plot_->legend->setVisible(true);
  // Beside the lines, where it hides none of them.
  auto* margin = new QCPLayoutGrid;
  plot_->plotLayout()->addElement(0, 1, margin);
  margin->addElement(0, 0, plot_->legend);
  plot_->plotLayout()->setColumnStretchFactor(1, 0.001);

  const auto scrub = [this](const QMouseEvent* event) {
    if (!event->buttons().testFlag(Qt::LeftButton)) return;
    cursor_.seek(static_cast<scene::StepIndex>(std::max(plot_->xAxis->pixelToCoord(event->position().x()) - 0.5, 0.0)));
  };
  connect(plot_, &QCustomPlot::mousePress, this, scrub);
  connect(plot_, &QCustomPlot::mouseMove, this, scrub);
  connect(&cursor, &Cursor::recordingChanged, this, &MemoryPlot::plotRun);
  connect(&cursor, &Cursor::stepChanged, this, &MemoryPlot::follow);
}

void MemoryPlot::changeEvent(QEvent* event) {
  if (event->type() == QEvent::StyleChange && isVisible()) plotRun();
}

void MemoryPlot::showEvent(QShowEvent* /*event*/) { plotRun(); }

void MemoryPlot::plotRun() {
  const Theme& theme = currentTheme();
  stylePlot(*plot_);
  plot_->graph(0)->setPen(QPen(theme.line(Tone::Host), 2, Qt::DashLine));
  plot_->graph(1)->setPen(QPen(theme.line(Tone::Device), 2));
  marker_->setPen(theme.line(Tone::Text));
  plot_->graph(0)->data()->clear();
  plot_->graph(1)->data()->clear();
  plot_->axisRect()->setVisible(cursor_.hasSteps());
  if (cursor_.hasSteps()) {
    const double end = cursor_.recording()->history.stepCount() + 0.5;
    double most = 8;
    const auto add = [&](double x, const scene::MemorySample& sample) {
      plot_->graph(0)->addData(x, static_cast<double>(sample.host));
      plot_->graph(1)->addData(x, static_cast<double>(sample.device));
      most = std::max(most, static_cast<double>(std::max(sample.host, sample.device)));
    };
    for (const scene::MemorySample& sample : cursor_.recording()->memoryUse) add(sample.step + 0.5, sample);
    add(end, cursor_.recording()->memoryUse.back());
    plot_->xAxis->setRange(0.5, end);
    plot_->yAxis->setRange(0, most * 1.3);
  }
  follow();
}

void MemoryPlot::follow() {
  marker_->point1->setCoords(cursor_.step() + 1, 0);
  marker_->point2->setCoords(cursor_.step() + 1, 1);
  if (isVisible()) plot_->replot(QCustomPlot::rpQueuedReplot);
}

}  // namespace memlane::ui
