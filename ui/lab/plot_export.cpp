#include "ui/lab/plot_export.h"

#include "core/matrix/file.h"
#include "core/scene/form.h"
#include "ui/lab/experimenter.h"
#include "ui/lab/plots.h"
#include "ui/paint/fonts.h"

namespace memlane::ui {
namespace {

using Path = std::filesystem::path;

void showPattern(PlotCard& card, const Path& file) { card.showSparsity(Sparsity::of(matrix::readFile(file))); }

void showDiagonal(PlotCard& card, const Path& file) {
  const matrix::Matrix matrix = matrix::readFile(file);
  const Trial trial = Experimenter().run({}, lab::diagonalOf(matrix), {});
  card.showValues("Diagonal", lab::doublesIn(trial.reply.values), matrix.isComplex);
}

void showSpectrum(PlotCard& card, const Path& file) {
  const Trial trial = Experimenter().run({}, lab::eigenproblemOf(matrix::readFile(file)), {});
  card.showValues("Spectrum", lab::doublesIn(trial.reply.values), false);
}

void showPadding(PlotCard& card, const Path& trace) {
  const auto recording = scene::Recording::open(trace);
  for (const replay::Allocation& allocation : recording->history.allocations()) {
    if (!allocation.rows || !isDevice(allocation.kind) || allocation.rows->pitch % kGpuPitchAlignment != 0) continue;
    const scene::Stage stage(*recording, allocation.from.step);
    const replay::Block* block = stage.blockAt(allocation.range.address);
    if (block == nullptr) continue;
    const std::uint64_t size = formOf(stage, *block, true).elementSize;
    return card.showPadding(allocation.rows->width / size, size, kGpuPitchAlignment);
  }
  throw std::runtime_error("this run has no block that is pitched as on a GPU");
}

void showRates(PlotCard& card, const Path& trace) {
  const replay::History history = replay::History::open(trace);
  card.showRates(requireRatesIn(history), qString(history.device().name), {});
}

struct Plot {
  std::string_view name;
  void (*show)(PlotCard& card, const Path& input);
};
constexpr auto kPlots = std::to_array<Plot>({{"pattern", showPattern},
                                             {"diagonal", showDiagonal},
                                             {"spectrum", showSpectrum},
                                             {"padding", showPadding},
                                             {"rates", showRates}});

}  // namespace

std::vector<std::string> plotNames() {
  std::vector<std::string> names(kPlots.size());
  std::ranges::transform(kPlots, names.begin(), &Plot::name);
  return names;
}

void exportPlot(std::string_view name, const Path& input, const Path& output) {
  const auto* plot = std::ranges::find(kPlots, name, &Plot::name);
  if (plot == kPlots.end()) throw std::invalid_argument("there is no plot called " + std::string(name));
  PlotCard card;
  plot->show(card, input);
  card.saveTo(qString(output.string()));
}

}  // namespace memlane::ui
