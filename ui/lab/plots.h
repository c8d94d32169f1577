#pragma once

#include <QFrame>
#include <QPointF>

#include "core/lab/lab.h"
#include "core/replay/history.h"

class QCustomPlot;
class QLabel;

namespace memlane::ui {

struct Drawing;

inline constexpr std::uint64_t kGpuPitchAlignment = 512;

/// Throws std::runtime_error, saying how to record some, if the run measured none.
std::vector<lab::UploadRate> requireRatesIn(const replay::History& history);

/// Where a matrix's nonzeros are, thinned to what a plot can show.
struct Sparsity {
  int rows = 0;
  int columns = 0;
  std::uint64_t nonzeros = 0;
  QList<QPointF> offDiagonal;
  QList<QPointF> diagonal;

  /// Takes time in proportion to the matrix.
  static Sparsity of(const matrix::Matrix& matrix);
};

/// A titled plot that can show any of the lab's.
class PlotCard : public QFrame {
 public:
  PlotCard();

  /// The share of a pitched row that is padding, against its length, with that of `chosen` elements marked.
  void showPadding(std::uint64_t chosen, std::uint64_t elementSize, std::uint64_t alignment);
  /// `chosen` is the way to emphasise. With no rates, says why there are none.
  void showRates(const std::vector<lab::UploadRate>& rates, const QString& gpu, const std::string& chosen);
  void showSparsity(const Sparsity& sparsity);
  /// Real values, or the real and imaginary parts of complex ones, against their index.
  void showValues(const QString& title, std::span<const double> values, bool isComplex);

  /// As PNG, SVG or PDF, by the end of the name. Throws an exception that says why not, and leaves the file as it was.
  void saveTo(const QString& path);

 protected:
  void changeEvent(QEvent* event) override;

 private:
  /// `draw` is kept, to be called again for another theme.
  void present(const QString& title, std::function<void(QCustomPlot&)> draw);
  void redraw();
  /// The plot under its title, at a size that does not depend on the window's.
  Drawing drawing();
  void chooseFile();
  void copy();

  QLabel* title_;
  QCustomPlot* plot_;
  std::function<void(QCustomPlot&)> draw_;
};

}  // namespace memlane::ui
