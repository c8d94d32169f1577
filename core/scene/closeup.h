#pragma once

#include "core/scene/levels.h"

namespace memlane::scene {

struct Camera {
  double scale = 1;  ///< an element's width in pixels
  Point corner;      ///< the column and row at the top left
};

/// One block after a step, at any scale: a heat map or an image, then typed cells, then bytes with their offsets.
/// A frame costs what is in view, whatever the size of the block.
class Closeup {
 public:
  /// Null if no block holds `address` at this step.
  static std::shared_ptr<const Closeup> of(std::shared_ptr<const Recording> recording, StepIndex step, Address address,
                                           const std::vector<Reshaping>& reshapings, const Measurer& measurer);

  [[nodiscard]] Range block() const { return block_; }
  [[nodiscard]] std::uint64_t columns() const { return columns_; }

  /// The whole block in view.
  [[nodiscard]] Camera fitted(Size room) const;
  /// What is under `about` stays there.
  [[nodiscard]] Camera zoomed(Camera camera, Size room, Point about, double factor) const;
  [[nodiscard]] Camera panned(Camera camera, Size room, Point by) const;

  [[nodiscard]] Shapes draw(Camera camera, Size room, const std::vector<Range>& selection = {}) const;
  [[nodiscard]] std::optional<Range> hit(Camera camera, Size room, Point point) const;

 private:
  class Drawing;
  Closeup(std::shared_ptr<const Recording> recording, const Stage& stage, const replay::Block& block, const Form& form,
          const std::optional<Channels>& channels, const Measurer& measurer);

  [[nodiscard]] double byteScale() const;
  [[nodiscard]] double rowHeight(double scale) const;

  std::shared_ptr<const Recording> recording_;
  const Measurer& measurer_;
  replay::When when_;
  Range block_;
  Form form_;
  Tone tone_;
  std::string title_;
  std::string summary_;
  std::uint64_t columns_;  ///< padding included
  std::uint64_t rows_;
  Levels levels_;
  std::vector<Range> neverWritten_;
  std::vector<Mark> marks_;
};

}  // namespace memlane::scene
