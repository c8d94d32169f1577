#pragma once

#include "core/scene/arrangement.h"

namespace memlane::scene {

/// The first moments of a step, in which boxes move from where the step before had them, so that the eye keeps them.
class Glide {
 public:
  static constexpr double kSeconds = 0.3;

  /// Over already: everything is in its place.
  Glide() = default;
  Glide(const Arrangement& from, double seconds);

  [[nodiscard]] Shapes lanesOf(const Arrangement& arrangement) const;
  /// From the box's own place to where it is now.
  [[nodiscard]] Point offsetOf(const Box& box) const;
  [[nodiscard]] double opacityOf(const Box& box) const;
  /// Of what ties boxes together, which would be astray while they move.
  [[nodiscard]] double opacityOfTies(const Arrangement& arrangement) const;

 private:
  [[nodiscard]] const Box* earlier(const Box& box) const;

  const Arrangement* from_ = nullptr;
  double part_ = 1;
};

}  // namespace memlane::scene
