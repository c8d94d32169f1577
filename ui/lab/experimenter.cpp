#include "ui/lab/experimenter.h"

namespace memlane::ui {

lab::Lab& Experimenter::labOn(const DeviceWish& wish) {
  if (!lab_ || wish != wish_) {
    lab_.emplace(lab::Settings{lab::deviceFor(wish.choice), wish.pitchAlignment});
    lab_->keepSpare();
    wish_ = wish;
  }
  return *lab_;
}

Trial Experimenter::run(const DeviceWish& wish, const lab::Experiment& experiment, const std::stop_token& stop) {
  // A new trace takes the name over, and leaves the last one's bytes to whoever still has them open.
  const std::filesystem::path trace = folder_.path() / "lab.mlane";
  return {labOn(wish).run(experiment, trace, stop), scene::Recording::open(trace)};
}

}  // namespace memlane::ui
