// What there is to show, in order: the steps of a run, or the slides of a lesson.
#pragma once

#include "core/scene/recording.h"
#include "core/scene/view.h"

namespace memlane::figure {

enum class Picture : std::uint8_t { Lanes, Map, Plot };

struct Slide {
  std::shared_ptr<const scene::Recording> recording;
  scene::StepIndex step = 0;
  std::string topic;    ///< "Pitch and padding · right version"
  std::string caption;  ///< empty for the step's own words
  bool asks = false;    ///< the caption is a question, and the picture keeps the answer to itself
  Picture picture = Picture::Lanes;
  std::vector<std::string> blocks;          ///< the only ones to show; empty to let the step choose
  std::vector<std::uint32_t> changedLines;  ///< of the first source
  std::string question;      ///< that the caption answers, for a page that is read without the slide before it
  bool deviceAlone = false;  ///< shows the device's blocks and no others, unless they are too many
  std::shared_ptr<const Slide> beside;  ///< of another run, to compare this one with
  std::vector<scene::Reshaping> shapes;

  /// The error or warning of this step, unless the slide asks.
  [[nodiscard]] const rules::Finding* mistake() const;
  /// The same step with its answer hidden.
  [[nodiscard]] Slide asQuestion() const;
};

/// Bytes of the block or value that `name` stands for at a step. Where a pointer and its block share a name, "&name" is
/// the pointer. Throws std::invalid_argument if there is none.
layout::Range bytesNamed(const scene::Recording& recording, scene::StepIndex step, const std::string& name);

/// Joins the anchors of a comparison's two steps.
inline constexpr std::string_view kBeside = " beside ";

class Deck {
 public:
  /// A slide for each step. They are made on demand, since a run may have millions.
  explicit Deck(std::shared_ptr<const scene::Recording> run, std::shared_ptr<const Slide> beside = {})
      : run_(std::move(run)), beside_(std::move(beside)) {}
  explicit Deck(std::vector<Slide> slides) : slides_(std::move(slides)) {}

  /// For every slide of a run.
  void reshape(std::vector<scene::Reshaping> shapes) { shapes_ = std::move(shapes); }

  [[nodiscard]] bool isLesson() const { return run_ == nullptr; }
  [[nodiscard]] std::size_t size() const { return isLesson() ? slides_.size() : run_->history.stepCount(); }
  [[nodiscard]] Slide at(std::size_t index) const;

  /// The one to show if only one is: a run's opening step, or the answer to a lesson's first question.
  [[nodiscard]] std::size_t keySlide() const;
  /// Every slide, but of a loop only the first pass.
  [[nodiscard]] std::vector<std::size_t> outline() const;
  /// What a worksheet holds: the questions.
  [[nodiscard]] std::vector<Slide> questions() const;
  /// What a talk goes through, and where in that slide `from` is. A run gets a question before each mistake.
  [[nodiscard]] std::pair<std::vector<Slide>, std::size_t> talk(std::size_t from) const;

  /// The slides for "N", "N..M", "finding", "all", "line:N", "LABEL" or "LABEL#N", where a label is the name of a call
  /// or a kernel. Throws std::invalid_argument if there is none.
  [[nodiscard]] std::vector<std::size_t> named(std::string_view anchor) const;
  /// A name for the slide that outlives most edits of the program.
  [[nodiscard]] std::string anchorOf(std::size_t index) const;

 private:
  [[nodiscard]] std::size_t findingSlide() const;
  [[nodiscard]] std::size_t slideAtLine(std::string_view line) const;
  [[nodiscard]] std::size_t slideLabelled(std::string_view anchor) const;
  [[nodiscard]] std::string labelOf(std::size_t index) const;

  std::shared_ptr<const scene::Recording> run_;
  std::shared_ptr<const Slide> beside_;  ///< every step of the run
  std::vector<scene::Reshaping> shapes_;
  std::vector<Slide> slides_;
};

}  // namespace memlane::figure
