#pragma once

#include "core/scene/form.h"

namespace memlane::scene {

/// The recorded values of a block, as levels between its least and its greatest.
/// Its size follows what was recorded, not the block.
class Levels {
 public:
  /// Consecutive elements. One that is not known, or no number, has HeatMap::kNoLevel.
  struct Run {
    std::uint64_t first = 0;
    std::vector<std::uint8_t> levels;
    [[nodiscard]] std::uint64_t end() const { return first + levels.size(); }
  };

  Levels(const replay::History& history, replay::When when, Range block, const Form& form);

  [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }
  /// The level of every element, if a memset was the last to write all of them.
  [[nodiscard]] std::uint8_t uniform() const { return uniform_; }
  /// "0 to 255"; empty if no value is known.
  [[nodiscard]] const std::string& rangeText() const { return rangeText_; }

 private:
  std::vector<Run> runs_;
  std::uint8_t uniform_ = HeatMap::kNoLevel;
  std::string rangeText_;
};

}  // namespace memlane::scene
