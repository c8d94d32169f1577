#include "ui/lab/trip_view.h"

#include <QBoxLayout>
#include <QLabel>

#include "core/scene/wording.h"
#include "ui/paint/fonts.h"
#include "ui/window/scene_view.h"
#include "ui/window/style.h"

namespace memlane::ui {
namespace {

/// More than this cannot all be drawn with their values, and are left to the step to choose among.
constexpr std::size_t kMostBlocks = 10;

template <class Matches>
std::optional<scene::StepIndex> lastStep(const replay::History& history, Matches matches) {
  for (scene::StepIndex step = history.stepCount(); step-- > 0;) {
    if (matches(history.step(step))) return step;
  }
  return std::nullopt;
}

/// The edited call, or else the end of the upload.
std::optional<scene::StepIndex> keyStep(const lab::RoundTrip& trip, const replay::History& history,
                                        const lab::Reply& reply) {
  if (trip.call) return lastStep(history, [](const replay::Step& step) { return step.as<trace::Copy>() != nullptr; });
  std::uint64_t copies = 0;
  for (scene::StepIndex step = 0; step < history.stepCount(); ++step) {
    if (history.step(step).as<trace::Copy>() != nullptr && ++copies == reply.uploadCalls) return step;
  }
  return std::nullopt;
}

}  // namespace

TripView::TripView(Cursor& cursor, OnPointedAt onPointedAt)
    : cursor_(cursor),
      onPointedAt_(std::move(onPointedAt)),
      scene_(new SceneView(cursor)),
      counts_(plainLabel("heading")) {
  counts_->setObjectName("counts");
  counts_->setContentsMargins(16, 12, 16, 0);
  counts_->setWordWrap(true);
  counts_->hide();
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addWidget(counts_);
  column->addWidget(scene_, 1);
  connect(scene_, &SceneView::pointedAt, this, &TripView::pointAt);
}

void TripView::showTrip(const lab::RoundTrip& trip, const Trial& trial, bool comparing) {
  sides_ = {lab::PlacedMatrix::onHost(trip, trial.reply), lab::PlacedMatrix::onDevice(trip, trial.reply)};
  scene_->setSubtitle({});
  std::vector<Address> blocks = trial.reply.device.parts;
  const bool deviceAlone = comparing && blocks.size() <= kMostBlocks;
  if (!comparing) blocks.insert(blocks.end(), trial.reply.host.parts.begin(), trial.reply.host.parts.end());
  if (blocks.size() > kMostBlocks || trip.call) blocks.clear();
  scene_->setBlocks(deviceAlone ? blocks : std::vector<Address>(), blocks);
  cursor_.setRecording(trial.recording, keyStep(trip, trial.recording->history, trial.reply));
  const std::uint64_t copies = trial.reply.uploadCalls;
  counts_->setVisible(comparing);
  counts_->setText(QString("%1: %2 on the device, %3 %4, %5 sent, %6 held")
                       .arg(qString(infoOf(trip.device).title),
                            qString(rules::counted(sides_[1].layout().partCount(), "allocation")),
                            QString::number(copies), copies == 1 ? "copy" : "copies",
                            qString(scene::sizeText(trial.reply.uploadedBytes)),
                            qString(scene::sizeText(sides_[1].footprint()))));
}

void TripView::showKernel(const Trial& trial) {
  showMessage({});
  const auto computes = [](const replay::Step& step) {
    return step.as<trace::Launch>() != nullptr || step.as<trace::LibraryCall>() != nullptr;
  };
  cursor_.setRecording(trial.recording, lastStep(trial.recording->history, computes));
}

void TripView::showMessage(const QString& text) {
  sides_.clear();
  counts_->hide();
  scene_->setSubtitle({});
  scene_->setBlocks({}, {});
  scene_->setPlaceholder(text);
  cursor_.setRecording(nullptr);
}

void TripView::pointAt(layout::Range bytes) {
  std::optional<layout::Index> index;
  for (std::size_t side = 0; side < sides_.size() && !index; ++side) {
    index = sides_[side].indexAt(bytes.address);
    if (index) pointedSide_ = side;
  }
  onPointedAt_(index);
}

void TripView::mark(std::optional<layout::Index> index) {
  if (sides_.empty()) return;
  std::vector<layout::Range> ranges;
  for (std::size_t turn = 0; index && turn < sides_.size(); ++turn) {
    const auto bytes = sides_[(pointedSide_ + turn) % sides_.size()].bytesOf(*index);
    ranges.insert(ranges.end(), bytes.begin(), bytes.end());
  }
  cursor_.select(std::move(ranges));
  scene_->setSubtitle(index ? qString(sides_[pointedSide_].arithmetic(*index)) : QString());
}

}  // namespace memlane::ui
