#pragma once

#include <QElapsedTimer>
#include <QObject>
#include <QTimer>

#include "core/scene/recording.h"
#include "core/scene/view.h"

namespace memlane::ui {

/// Where the user is in a run. Panels follow it and move it, and never call each other.
class Cursor : public QObject {
  Q_OBJECT

 public:
  explicit Cursor(QObject* parent = nullptr);

  /// Null until there is a run.
  [[nodiscard]] const std::shared_ptr<const scene::Recording>& recording() const { return recording_; }
  [[nodiscard]] bool hasSteps() const { return recording_ && recording_->history.stepCount() > 0; }
  [[nodiscard]] scene::StepIndex step() const { return step_; }
  /// From 0, before the step, to 1, after it.
  [[nodiscard]] double time() const { return time_; }
  [[nodiscard]] bool playing() const { return timer_.isActive(); }
  [[nodiscard]] double speed() const { return speed_; }
  /// The first range is what the inspector shows; any others are marked with it.
  [[nodiscard]] const std::vector<layout::Range>& selection() const { return selection_; }
  /// The row lengths that the user gave blocks of this run.
  [[nodiscard]] const std::vector<scene::Reshaping>& shapes() const { return shapes_; }

  /// Goes to the end of `step`, or of the run's opening step.
  void setRecording(std::shared_ptr<const scene::Recording> recording, std::optional<scene::StepIndex> step = {});
  void seek(scene::StepIndex step, double time = 1);
  /// Plays one step from its start.
  void animate(scene::StepIndex step);
  /// Plays on until a finding or the end.
  void play();
  void pause();
  void stepForward();
  void stepBack();
  /// Goes round at the end.
  void nextFinding();
  void setSpeed(double speed);
  void select(std::vector<layout::Range> selection);
  void reshape(scene::Reshaping shape);

 Q_SIGNALS:
  void recordingChanged();
  void stepChanged();  ///< also after recordingChanged
  void timeChanged();
  void playbackChanged();
  void selectionChanged();
  void shapesChanged();

 private:
  void moveTo(scene::StepIndex step, double time);
  void start(bool goesOn);
  void tick();

  std::shared_ptr<const scene::Recording> recording_;
  scene::StepIndex step_ = 0;
  double time_ = 1;
  double speed_ = 1;
  double rested_ = 0;  ///< seconds since the step ended
  bool goesOn_ = false;
  std::vector<layout::Range> selection_;
  std::vector<scene::Reshaping> shapes_;
  QTimer timer_;
  QElapsedTimer clock_;
};

}  // namespace memlane::ui
