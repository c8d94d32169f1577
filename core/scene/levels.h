#pragma once

#include <array>

#include "core/scene/form.h"

namespace memlane::scene {

/// The offsets of red, green and blue in a pixel.
using Channels = std::array<std::size_t, 3>;

/// Set if the elements are three or four unsigned bytes. Fields named for colours give the order.
std::optional<Channels> channelsOf(const replay::History& history, const Form& form);

/// The recorded values of a block, as levels between its least and its greatest, or as colours.
/// Its size follows what was recorded, not the block.
class Levels {
 public:
  /// Consecutive elements. One that is not known, or no number, has HeatMap::kNoLevel.
  struct Run {
    std::uint64_t first = 0;
    std::uint64_t count = 0;
    std::vector<std::uint8_t> levels;  ///< depth() for each element
    [[nodiscard]] std::uint64_t end() const { return first + count; }
  };

  Levels(const replay::History& history, replay::When when, Range block, const Form& form,
         const std::optional<Channels>& channels);

  [[nodiscard]] bool isImage() const { return uniform_.size() > 1; }
  /// Levels to an element, as in a HeatMap.
  [[nodiscard]] std::size_t depth() const { return uniform_.size(); }
  [[nodiscard]] const std::vector<Run>& runs() const { return runs_; }
  /// The levels of every element, if a memset was the last to write all of them.
  [[nodiscard]] const std::vector<std::uint8_t>& uniform() const { return uniform_; }
  /// "0 to 255"; empty if no value is known.
  [[nodiscard]] const std::string& rangeText() const { return rangeText_; }

 private:
  void addNumbers(const replay::History& history, replay::When when, Range block, const Form& form);
  void addColours(const replay::History& history, replay::When when, Range block, const Form& form,
                  const Channels& channels);

  std::vector<Run> runs_;
  std::vector<std::uint8_t> uniform_;
  std::string rangeText_;
};

}  // namespace memlane::scene
