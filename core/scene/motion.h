#pragma once

#include "core/scene/arrangement.h"

namespace memlane::scene {

/// How far a step has come at a time from 0 to 1. A copy goes piece by piece, in the order of its bytes.
class Motion {
 public:
  Motion(const Stage& stage, double time);

  [[nodiscard]] double time() const { return time_; }
  /// The moment whose value a cell shows now.
  [[nodiscard]] Phase phaseOf(Range cell) const;
  /// Whether the first of these bytes has been written, if the step writes it at all.
  [[nodiscard]] bool hasLanded(Address byte) const;
  /// The parts of `cell` that the piece now in flight was read from.
  [[nodiscard]] std::vector<Range> leaving(Range cell) const;
  /// The piece in flight, between the bytes that it was read from and those that it will be written to.
  void drawFlight(Shapes& shapes, const Arrangement& arrangement, const Measurer& measurer) const;

  /// How long the step takes to play at normal speed.
  static double seconds(const replay::Step& step);

 private:
  const Stage& stage_;
  double time_;
  const Region* destination_ = nullptr;  ///< of a copy or a memset
  const Region* source_ = nullptr;
  Range flying_;  ///< counted in the bytes of the rows; all before it have landed
  double progress_ = 0;
};

}  // namespace memlane::scene
