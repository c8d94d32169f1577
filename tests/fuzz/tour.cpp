#include "tests/fuzz/tour.h"

#include <random>
#include <set>

#include "core/figure/figure.h"
#include "core/report/report.h"
#include "core/scene/closeup.h"
#include "core/scene/inspection.h"
#include "tests/scene/even_measurer.h"

namespace memlane::testing {
namespace {

constexpr scene::Size kRoom{900, 400};

class Tour {
 public:
  Tour(std::shared_ptr<const scene::Recording> recording, std::uint64_t seed)
      : recording_(std::move(recording)), history_(recording_->history), random_(seed) {}

  void visitSteps(std::size_t otherSteps) {
    constexpr std::size_t kMostFindings = 2;
    std::set<scene::StepIndex> steps;
    for (const rules::Finding& finding : recording_->diagnosis.findings) {
      if (steps.size() < kMostFindings) steps.insert(finding.step);
    }
    const std::size_t first = random_();
    for (std::size_t other = 0; other < std::min<std::size_t>(otherSteps, history_.stepCount()); ++other) {
      steps.insert(((first / 2) + other) % history_.stepCount());
    }
    for (const scene::StepIndex step : steps) {
      drawInWindow(step);
      lookCloser(step);
      drawFigure(step);
    }
  }

 private:
  bool oneIn(std::uint64_t count) { return random_() % count == 0; }

  void drawInWindow(scene::StepIndex step) {
    scene::View view{.room = kRoom, .trueScale = oneIn(4), .hidesOutcome = oneIn(4)};
    if (scene::hasThreads(history_.step(step))) {
      view.threads = {static_cast<scene::ThreadFocus::Mode>(random_() % 4), {}, random_() % 2};
    }
    const scene::Diagram diagram(recording_, step, view, measurer_);
    for (const double time : {0.0, 0.5, 1.0}) std::ignore = diagram.draw(time);
    for (int click = 0; click < 8; ++click) {
      const scene::Point point{static_cast<double>(random_() % 900), static_cast<double>(random_() % 400)};
      if (const auto hit = diagram.hit(point); hit && hit->cell != nullptr) {
        std::ignore = diagram.draw(1, {hit->bytes});
        scene::inspect(*recording_, step, hit->bytes);
        scene::usersText(history_.step(step), hit->bytes);
        break;
      }
    }
  }

  void lookCloser(scene::StepIndex step) {
    const replay::Moment moment(history_, replay::after(step));
    if (moment.blocks().empty()) return;
    const replay::Block& block = moment.blocks()[random_() % moment.blocks().size()];
    scene::inspect(*recording_, step, scene::lookUp(*recording_, step, block.name).value_or(block.range));
    const auto closeup = scene::Closeup::of(recording_, step, block.range.address, {}, measurer_);
    if (!closeup) return;
    constexpr scene::Size kSmallRoom{400, 240};
    const scene::Camera whole = closeup->fitted(kSmallRoom);
    std::ignore = closeup->draw(whole, kSmallRoom);
    std::ignore = closeup->draw(closeup->zoomed(whole, kSmallRoom, {200, 120}, 1e30), kSmallRoom);
  }

  void drawFigure(scene::StepIndex step) {
    const figure::Slide slide{
        .recording = recording_, .step = step, .picture = static_cast<figure::Picture>(random_() % 3)};
    figure::Layout layout{.cropped = oneIn(16), .sourceLines = 5};
    if (oneIn(16)) layout.aspect = 16.0 / 9;
    std::ignore = figure::Figure(slide, layout, measurer_).at();
  }

  std::shared_ptr<const scene::Recording> recording_;
  const replay::History& history_;
  std::mt19937_64 random_;
  EvenMeasurer measurer_;
};

}  // namespace

std::string tour(const std::shared_ptr<const scene::Recording>& recording, std::uint64_t seed, std::size_t otherSteps) {
  const replay::History& history = recording->history;
  report::json(history, recording->diagnosis);
  report::sarif(history, recording->diagnosis);
  report::stepList(history);
  for (const scene::Stop& stop : recording->stops) {
    std::ignore = recording->labelOf(stop);
    std::ignore = recording->toneOf(stop);
  }
  std::ignore = recording->openingStep();
  Tour(recording, seed).visitSteps(otherSteps);
  return report::terminalText(history, recording->diagnosis, false);
}

}  // namespace memlane::testing
