#pragma once

#include "core/scene/arrows.h"
#include "core/scene/caption.h"
#include "core/scene/glide.h"
#include "core/scene/motion.h"

namespace memlane::scene {

/// What lies under a point.
struct Hit {
  const Item* item = nullptr;
  const Cell* cell = nullptr;  ///< null on a title or a remark
  Range bytes;                 ///< one element, even in a cell that holds many
};

/// One step's host and device lanes. Laying out is the slow part, and is done once; any time can then be drawn.
class Diagram {
 public:
  Diagram(std::shared_ptr<const Recording> recording, StepIndex step, const View& view, const Measurer& measurer);
  Diagram(const Diagram&) = delete;
  Diagram& operator=(const Diagram&) = delete;

  [[nodiscard]] const Stage& stage() const { return stage_; }
  [[nodiscard]] const Caption& caption() const { return caption_; }
  [[nodiscard]] const Arrangement& arrangement() const { return arrangement_; }
  [[nodiscard]] const std::vector<Arrow>& arrows() const { return arrows_; }
  /// Larger than the view's room if even the barest picture is.
  [[nodiscard]] Size size() const { return arrangement_.size; }

  /// `time` runs from 0, before the step, to 1, after it.
  [[nodiscard]] Shapes draw(double time, const std::vector<Range>& selection = {}, const Glide& glide = {}) const;
  [[nodiscard]] std::optional<Hit> hit(Point point) const;

 private:
  std::shared_ptr<const Recording> recording_;
  const Measurer& measurer_;
  Stage stage_;
  Caption caption_;
  Cast cast_;
  Arrangement arrangement_;
  std::vector<Arrow> arrows_;
};

}  // namespace memlane::scene
