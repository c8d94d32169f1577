// SPDX-License-Identifier: MIT
#pragma once

#include <filesystem>

#include "core/lab/experiment.h"

namespace memlane::lab {

/// Two files in a folder, through which memlane and memlane-lab talk. Unlike a pipe, they outlive a crash.
class Mailbox {
 public:
  explicit Mailbox(std::filesystem::path folder) : folder_(std::move(folder)) {}

  /// Also removes the last reply. Both throw std::system_error.
  void post(const Experiment& experiment) const;
  void post(const Reply& reply) const;
  [[nodiscard]] Experiment experiment() const;
  /// None if memlane-lab did not get that far.
  [[nodiscard]] std::optional<Reply> reply() const;

 private:
  std::filesystem::path folder_;
};

}  // namespace memlane::lab
