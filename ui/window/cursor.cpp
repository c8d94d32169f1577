#include "ui/window/cursor.h"

#include "core/scene/motion.h"

namespace memlane::ui {

Cursor::Cursor(QObject* parent) : QObject(parent) {
  timer_.setInterval(16);
  timer_.setTimerType(Qt::PreciseTimer);
  connect(&timer_, &QTimer::timeout, this, &Cursor::tick);
}

void Cursor::setRecording(std::shared_ptr<const scene::Recording> recording, std::optional<scene::StepIndex> step) {
  pause();
  select({});
  shapes_.clear();
  recording_ = std::move(recording);
  step_ = hasSteps() ? std::min(step ? *step : recording_->openingStep(), recording_->history.stepCount() - 1) : 0;
  time_ = 1;
  Q_EMIT recordingChanged();
  Q_EMIT stepChanged();
  Q_EMIT timeChanged();
}

void Cursor::moveTo(scene::StepIndex step, double time) {
  if (!hasSteps()) return;
  step = std::min(step, recording_->history.stepCount() - 1);
  time_ = time;
  rested_ = 0;
  if (std::exchange(step_, step) != step) Q_EMIT stepChanged();
  Q_EMIT timeChanged();
}

void Cursor::seek(scene::StepIndex step, double time) {
  pause();
  moveTo(step, time);
}

void Cursor::start(bool goesOn) {
  if (!hasSteps()) return;
  goesOn_ = goesOn;
  clock_.start();
  timer_.start();
  Q_EMIT playbackChanged();
}

void Cursor::animate(scene::StepIndex step) {
  moveTo(step, 0);
  start(false);
}

void Cursor::play() {
  if (hasSteps() && time_ >= 1) moveTo((step_ + 1) % recording_->history.stepCount(), 0);
  start(true);
}

void Cursor::pause() {
  timer_.stop();
  Q_EMIT playbackChanged();
}

void Cursor::stepForward() {
  if (hasSteps() && step_ + 1 < recording_->history.stepCount()) animate(step_ + 1);
}

void Cursor::stepBack() { seek(std::max<scene::StepIndex>(step_, 1) - 1); }

void Cursor::nextFinding() {
  if (!hasSteps() || recording_->diagnosis.findings.empty()) return;
  const auto ahead = [&](const rules::Finding& finding) { return finding.step - step_ - 1; };
  animate(std::ranges::min_element(recording_->diagnosis.findings, {}, ahead)->step);
}

void Cursor::setSpeed(double speed) {
  speed_ = speed;
  Q_EMIT playbackChanged();
}

void Cursor::select(std::vector<layout::Range> selection) {
  if (selection == selection_) return;
  selection_ = std::move(selection);
  Q_EMIT selectionChanged();
}

void Cursor::reshape(scene::Reshaping shape) {
  std::erase_if(shapes_, [&](const scene::Reshaping& old) { return old.block == shape.block; });
  if (shape.columns != 0) shapes_.push_back(std::move(shape));
  Q_EMIT shapesChanged();
}

void Cursor::tick() {
  constexpr double kRestSeconds = 0.5;
  constexpr double kLongestTick = 0.1;  // a stall must not skip the motion
  const double seconds = std::min(static_cast<double>(clock_.restart()) / 1000, kLongestTick) * speed_;
  if (time_ < 1)
    return moveTo(step_, std::min(time_ + (seconds / scene::Motion::seconds(recording_->history.step(step_))), 1.0));
  if (!goesOn_ || step_ + 1 == recording_->history.stepCount() || recording_->findingAt(step_) != nullptr)
    return pause();
  rested_ += seconds;
  if (rested_ >= kRestSeconds) moveTo(step_ + 1, 0);
}

}  // namespace memlane::ui
