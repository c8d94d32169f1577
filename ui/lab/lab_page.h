#pragma once

#include "core/lab/mistakes.h"
#include "ui/lab/experimenter.h"
#include "ui/window/latest_job.h"
#include "ui/window/page.h"

class QAction;

namespace memlane::ui {

class CopyForm;

class MatrixForm;
class PlotCard;
class TripView;

/// Real buffers in the layouts that the user picks, drawn anew at each edit; and the two kernels on a matrix.
class LabPage : public Page {
 public:
  LabPage();
  ~LabPage() override;

  [[nodiscard]] bool takes(const QString& path) const override;
  void open(const QString& path) override;
  [[nodiscard]] std::pair<figure::Deck, std::size_t> slides() override;
  /// Plots the upload rates in a trace that was recorded on a GPU.
  void takeRatesFrom(const QString& path);
  /// Whether an experiment is under way.
  [[nodiscard]] bool busy() const { return job_.busy(); }

 protected:
  void showEvent(QShowEvent* event) override;

 private:
  enum class Mode : std::uint8_t { Trip, Compare, Kernel };
  enum class Kernel : std::uint8_t { Diagonal, Eigen };
  struct NamedMatrix {
    QString name;
    matrix::Matrix matrix;
  };
  using Then = std::function<void()>;
  using Run = std::function<Trial(const lab::Experiment&)>;

  QWidget* makeSide();
  QList<QAction*> mistakeActions();
  QList<QAction*> kernelActions();
  QList<QAction*> rateActions();
  QWidget* makeStage();

  /// Does `work` off the UI thread, and what it returns on that thread.
  void request(Mode mode, const std::function<Then(const Run&)>& work);
  void setMode(Mode mode);
  void showMessage(const QString& message);

  void followMatrixForm();
  void runTrip(const std::optional<lab::CopyCall>& call);
  void runMistake(const lab::Mistake& mistake);
  void showTrip(const lab::RoundTrip& trip, const Trial& trial);
  void compare();
  void toggleComparing(bool comparing);
  void runKernel(Kernel kernel, std::function<NamedMatrix()> load = {});
  void measureRates();

  void noteRates(const replay::History& history);
  void saveProgram();
  void setTitle(const QString& title);

  Cursor rightCursor_;
  MatrixForm* matrixForm_;
  CopyForm* copyForm_;
  QAction* compare_;
  QAction* save_;
  QAction* measure_;
  TripView* left_;
  TripView* right_;
  QWidget* finding_;
  QWidget* plots_;
  PlotCard* leftPlot_;
  PlotCard* rightPlot_;
  QWidget* rightTimeline_;

  Mode mode_ = Mode::Trip;
  lab::RoundTrip trip_;  ///< the one shown
  std::shared_ptr<const NamedMatrix> matrix_;
  std::vector<lab::UploadRate> rates_;
  QString ratesGpu_;
  std::uint64_t requests_ = 0;
  bool isLatest_ = false;  ///< no edit has been made since the result that is being shown was asked for

  Experimenter experimenter_;
  std::stop_source stop_;  ///< for the work under way
  LatestJob job_;          ///< last, so that its thread ends first
};

}  // namespace memlane::ui
