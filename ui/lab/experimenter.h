#pragma once

#include "core/lab/lab.h"
#include "core/run/run.h"
#include "core/scene/recording.h"

namespace memlane::ui {

struct DeviceWish {
  run::DeviceChoice choice = run::DeviceChoice::Auto;
  std::uint64_t pitchAlignment = 0;
  bool operator==(const DeviceWish&) const = default;
};

/// An experiment that has been run.
struct Trial {
  lab::Reply reply;
  std::shared_ptr<const scene::Recording> recording;
};

/// Keeps a lab on the device that was last wished for. Its calls block, and are for one thread at a time.
class Experimenter {
 public:
  lab::Lab& labOn(const DeviceWish& wish);
  Trial run(const DeviceWish& wish, const lab::Experiment& experiment, const std::stop_token& stop);

 private:
  run::TemporaryFolder folder_;
  DeviceWish wish_;
  std::optional<lab::Lab> lab_;
};

}  // namespace memlane::ui
