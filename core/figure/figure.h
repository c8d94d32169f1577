#pragma once

#include "core/figure/deck.h"
#include "core/scene/diagram.h"

namespace memlane::figure {

struct Callout {
  std::string block;
  std::string text;
};

struct Layout {
  std::optional<double> width;  ///< by default what suits a run, or less for a lesson
  /// Width over height. With it, the figure is a slide of that shape whose text is as large as can be.
  std::optional<double> aspect;
  bool cropped = false;  ///< only the picture, as narrow as it goes without losing a cell
  bool showsFinding = true;
  std::optional<std::size_t> sourceLines;  ///< by default a few, but none for a figure of a run
  std::size_t answerLines = 0;             ///< ruled lines to write on
  std::string title;
  std::vector<std::string> selection;
  std::vector<Callout> callouts;
  double leastHeight = 0;  ///< of a slide
};

/// A slide laid out to stand alone, with stable addresses. Any time of its motion can then be drawn.
class Figure {
 public:
  /// Throws std::invalid_argument if a block that is named is not there.
  Figure(Slide slide, const Layout& layout, const scene::Measurer& measurer);

  [[nodiscard]] const Slide& slide() const { return slide_; }
  [[nodiscard]] scene::Size size() const { return frame_.size; }
  /// `time` runs from 0, before the step, to 1, after it.
  [[nodiscard]] scene::Scene at(double time = 1) const;
  /// The same, but at first its boxes glide from where `earlier` has them.
  [[nodiscard]] scene::Scene following(const Figure& earlier, double time) const;
  /// Without any words around it.
  [[nodiscard]] scene::Scene pictureAlone() const;
  /// How long its motion takes; 0 if it has none.
  [[nodiscard]] double seconds() const;
  /// How long its words take to read.
  [[nodiscard]] double readingSeconds() const;
  /// Where its blocks are, those that matter most first.
  [[nodiscard]] std::vector<scene::Rect> blocks() const;

 private:
  void layOutSides(const Layout& layout);
  [[nodiscard]] scene::Scene draw(double time, const scene::Glide& glide) const;
  void layOutPage(const Layout& layout);
  void layOutSlide(const Layout& layout);
  std::optional<double> trySlide(const Layout& layout, scene::Size size, std::size_t sourceLines, bool fills);
  bool leaveSomeOut();
  /// Returns the size that it takes, which may be larger.
  scene::Size layOutPicture(scene::Size room, bool fillsRoom);
  scene::Size cropPicture(scene::Size room);
  [[nodiscard]] scene::Scene heading(const Layout& layout, double width) const;
  [[nodiscard]] scene::Scene callouts(const Layout& layout, double width) const;
  [[nodiscard]] std::string footer(bool isBrief) const;
  void pinCallouts(const Layout& layout);
  [[nodiscard]] scene::Shapes picture(double time, const scene::Glide& glide = {}) const;

  Slide slide_;
  const scene::Measurer* measurer_;
  scene::Caption own_;
  bool isSlide_;
  std::vector<Address> only_;
  std::optional<std::size_t> mostItems_;
  std::vector<layout::Range> selection_;
  std::shared_ptr<const scene::Diagram> diagram_;  ///< null for a chart
  scene::Shapes chart_;
  bool enlargesSmallText_ = false;
  scene::Point corner_;  ///< of the picture
  scene::Scene frame_;   ///< all but the picture
  /// Of a comparison, each with its corner. It then has no picture of its own.
  std::vector<std::pair<scene::Point, std::shared_ptr<const Figure>>> sides_;
};

}  // namespace memlane::figure
