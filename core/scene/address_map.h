#pragma once

#include "core/scene/stage.h"

namespace memlane::scene {

/// Every live block after a step, to scale and with the gaps between them, so that fragmentation shows.
class AddressMap {
 public:
  AddressMap(const Recording& recording, StepIndex step, Size room, const Measurer& measurer);

  [[nodiscard]] const Shapes& shapes() const { return shapes_; }
  /// The start of the block under `point`.
  [[nodiscard]] std::optional<Address> hit(Point point) const;

 private:
  using Blocks = std::vector<const replay::Block*>;
  void addStrip(const Stage& stage, const Blocks& blocks, Rect rect, const Measurer& measurer);

  Shapes shapes_;
  std::vector<std::pair<Rect, Address>> targets_;
};

}  // namespace memlane::scene
