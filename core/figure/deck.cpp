#include "core/figure/deck.h"

#include <fmt/format.h>

#include <charconv>
#include <numeric>
#include <set>

#include "core/replay/moment.h"
#include "core/scene/inspection.h"

namespace memlane::figure {
namespace {

std::optional<std::size_t> numberIn(std::string_view text) {
  std::size_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

std::vector<std::size_t> indicesFrom(std::size_t first, std::size_t end) {
  std::vector<std::size_t> indices(end - first);
  std::iota(indices.begin(), indices.end(), first);
  return indices;
}

}  // namespace

const rules::Finding* Slide::mistake() const {
  const rules::Finding* finding = asks ? nullptr : recording->findingAt(step);
  return finding != nullptr && finding->severity != rules::Severity::Note ? finding : nullptr;
}

Slide Slide::asQuestion() const {
  Slide question = *this;
  question.caption = "What will the marked line do to memory?";
  question.question.clear();
  question.asks = true;
  return question;
}

layout::Range bytesNamed(const scene::Recording& recording, scene::StepIndex step, const std::string& name) {
  if (const auto found = scene::lookUp(recording, step, name)) return *found;
  for (const replay::When when : {replay::after(step), replay::before(step)}) {
    const replay::Moment moment(recording.history, when);
    for (const replay::Block& block : moment.blocks()) {
      if ((block.variable != nullptr ? '&' + block.name : block.name) == name) return block.range;
    }
  }
  constexpr std::size_t kMostNames = 12;
  const replay::Moment moment(recording.history, replay::after(step));
  std::set<std::string> names;
  for (const replay::Block& block : moment.blocks()) {
    if (!block.name.empty() && names.size() < kMostNames) names.insert(block.name);
  }
  throw std::invalid_argument(fmt::format("there is no block called {} at step {}{}{}", name, step + 1,
                                          names.empty() ? "" : "; some that are there: ", fmt::join(names, ", ")));
}

Slide Deck::at(std::size_t index) const {
  return isLesson() ? slides_.at(index)
                    : Slide{.recording = run_,
                            .step = static_cast<scene::StepIndex>(index),
                            .beside = beside_,
                            .shapes = shapes_};
}

std::size_t Deck::keySlide() const {
  if (!isLesson()) return run_->openingStep();
  const auto question = std::ranges::find_if(slides_, &Slide::asks);
  const auto answer = std::ranges::find(question, slides_.end(), false, &Slide::asks);
  if (answer != slides_.end()) return answer - slides_.begin();
  const auto mistaken = std::ranges::find_if(slides_, &Slide::mistake);
  return mistaken != slides_.end() ? mistaken - slides_.begin() : 0;
}

std::vector<std::size_t> Deck::outline() const {
  if (isLesson()) return indicesFrom(0, size());
  std::vector<std::size_t> indices;
  for (const scene::Stop& stop : run_->stops) {
    for (scene::StepIndex step = 0; step < stop.count / stop.passes; ++step) indices.push_back(stop.first + step);
  }
  return indices;
}

std::vector<Slide> Deck::questions() const {
  std::vector<Slide> slides = talk(0).first;
  std::erase_if(slides, [](const Slide& slide) { return !slide.asks; });
  return slides;
}

std::pair<std::vector<Slide>, std::size_t> Deck::talk(std::size_t from) const {
  if (isLesson()) return {slides_, from};
  std::vector<std::size_t> steps = outline();
  if (const auto place = std::ranges::lower_bound(steps, from);
      from < size() && (place == steps.end() || *place != from))
    steps.insert(place, from);
  std::vector<Slide> slides;
  std::size_t start = 0;
  for (const std::size_t step : steps) {
    if (step == from) start = slides.size();
    const Slide slide = at(step);
    if (slide.mistake() != nullptr) slides.push_back(slide.asQuestion());
    slides.push_back(slide);
  }
  return {std::move(slides), start};
}

std::vector<std::size_t> Deck::named(std::string_view anchor) const {
  constexpr std::string_view kLine = "line:";
  if (anchor == "all") return indicesFrom(0, size());
  if (anchor == "finding") return {findingSlide()};
  if (anchor.starts_with(kLine)) return {slideAtLine(anchor.substr(kLine.size()))};
  const std::size_t dots = anchor.find("..");
  const std::optional<std::size_t> first = numberIn(anchor.substr(0, dots));
  const std::optional<std::size_t> last = dots == std::string_view::npos ? first : numberIn(anchor.substr(dots + 2));
  if (!first || !last) return {slideLabelled(anchor)};
  if (*first == 0 || *first > *last || *last > size())
    throw std::invalid_argument(fmt::format("there is no step {}; give 1 to {}, finding or all", anchor, size()));
  return indicesFrom(*first - 1, *last);
}

std::size_t Deck::findingSlide() const {
  if (isLesson()) {
    const auto mistaken = std::ranges::find_if(slides_, &Slide::mistake);
    return mistaken != slides_.end() ? mistaken - slides_.begin() : keySlide();
  }
  if (run_->diagnosis.findings.empty())
    throw std::invalid_argument("this run has no finding; give --step a number, or leave it out");
  const rules::Finding* chief = run_->chiefFinding();
  return (chief != nullptr ? *chief : run_->diagnosis.findings.front()).step;
}

std::size_t Deck::slideAtLine(std::string_view line) const {
  const std::optional<std::size_t> number = numberIn(line);
  for (std::size_t index = 0; index < size(); ++index) {
    const Slide slide = at(index);
    if (!slide.asks && slide.recording->history.location(slide.step).line == number) return index;
  }
  throw std::invalid_argument(fmt::format("there is no step on line {}", line));
}

std::size_t Deck::slideLabelled(std::string_view anchor) const {
  const std::size_t mark = anchor.rfind('#');
  const std::size_t wanted = mark == std::string_view::npos ? 1 : numberIn(anchor.substr(mark + 1)).value_or(0);
  const std::string_view label = anchor.substr(0, mark);
  std::size_t seen = 0;
  for (std::size_t index = 0; index < size(); ++index) {
    if (labelOf(index) == label && ++seen == wanted) return index;
  }
  throw std::invalid_argument(fmt::format("there is no step {}: {} called {}", anchor,
                                          seen == 0 ? "none is" : fmt::format("only {} of them are", seen), label));
}

std::string Deck::labelOf(std::size_t index) const {
  const Slide slide = at(index);
  return slide.recording->history.label(slide.step);
}

std::string Deck::anchorOf(std::size_t index) const {
  const std::string label = labelOf(index);
  std::size_t ordinal = 1;
  for (std::size_t earlier = 0; earlier < index; ++earlier) ordinal += labelOf(earlier) == label ? 1 : 0;
  const std::string anchor = fmt::format("{}#{}", label, ordinal);
  return beside_ ? fmt::format("{}{}{}", anchor, kBeside, Deck(beside_->recording).anchorOf(beside_->step)) : anchor;
}

}  // namespace memlane::figure
